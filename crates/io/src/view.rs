//! Views: which bytes of a file a rank sees. They are walked through the filetype's copy program,
//! so a block costs no memory.

use std::convert::Infallible;
use std::ops::Range;

use flint_core::{Error, ErrorClass, Result};
use flint_datatype::{Course, Datatype, Patch, Predefined, gather_rows, scatter_rows};

use crate::Representation;

/// No file has a byte here or beyond.
pub const END_OF_OFFSETS: u64 = i64::MAX as u64;

/// Equal runs of a file that ascend evenly and do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub start: u64,
    pub width: usize,
    pub count: usize,
    pub pitch: usize,
}

impl Rows {
    pub fn one(start: u64, width: usize) -> Self {
        Self { start, width, count: 1, pitch: width }
    }

    pub fn bytes(self) -> usize {
        self.width * self.count
    }

    pub fn end(self) -> u64 {
        self.start + ((self.count - 1) * self.pitch + self.width) as u64
    }

    pub fn part(self, rows: Range<usize>) -> Self {
        Self { start: self.start + (rows.start * self.pitch) as u64, count: rows.len(), ..self }
    }

    pub fn starts(self) -> impl Iterator<Item = u64> + Clone {
        (0..self.count).map(move |row| self.start + (row * self.pitch) as u64)
    }

    /// How many of the bytes lie before `end`.
    pub fn bytes_before(self, end: u64) -> usize {
        let reach = end.min(self.end()).saturating_sub(self.start) as usize;
        reach / self.pitch * self.width + self.width.min(reach % self.pitch)
    }

    /// Copies the rows that `image` holds, which is the file from `origin` on, to the start of
    /// `packed`. Returns the number of bytes.
    pub fn gather(self, origin: u64, image: &[u8], packed: &mut [u8]) -> usize {
        let len = self.bytes_before(origin + image.len() as u64);
        if len > 0 {
            let spread = &image[(self.start - origin) as usize..];
            gather_rows(spread, self.width, self.pitch, &mut packed[..len]);
        }
        len
    }

    /// Copies the start of `packed` to the rows in `image`, and returns the rest.
    pub fn scatter<'a>(self, origin: u64, image: &mut [u8], packed: &'a [u8]) -> &'a [u8] {
        let (own, rest) = packed.split_at(self.bytes());
        scatter_rows(&mut image[(self.start - origin) as usize..], self.width, self.pitch, own);
        rest
    }
}

/// A filetype that is tiled from a displacement on. Its *stream* is the bytes that it selects.
pub struct View {
    pub displacement: u64,
    pub etype: Datatype,
    pub filetype: Datatype,
    pub representation: Representation,
    /// The size of an etype in the file.
    pub unit: usize,
    /// The filetype as it lies in the file.
    tile: Datatype,
    course: Course,
}

impl View {
    pub fn of_bytes() -> Self {
        let byte = Datatype::predefined(Predefined::Byte);
        Self::new(0, byte, byte, Representation::Native, true).expect("it is a legal view")
    }

    pub fn new(
        displacement: u64,
        etype: &Datatype,
        filetype: &Datatype,
        representation: Representation,
        may_write: bool,
    ) -> Result<Self> {
        let (element, tile) = (representation.in_file(etype)?, representation.in_file(filetype)?);
        checked_course("etype", &element, may_write)?;
        let course = checked_course("filetype", &tile, may_write)?;
        let (unit, size) = (element.size(), tile.size());
        if !size.is_multiple_of(unit) {
            let message =
                format!("filetype has {size} bytes, which are not etypes of {unit} bytes");
            return Err(Error::new(ErrorClass::Arg, message));
        }
        let (etype, filetype) = (etype.clone(), filetype.clone());
        Ok(Self { displacement, etype, filetype, representation, unit, tile, course })
    }

    /// The range of the stream that `bytes` take from etype `offset` on, if the file can hold it.
    pub fn locate(&self, offset: u64, bytes: usize) -> Result<Range<usize>> {
        if bytes == 0 {
            return Ok(0..0);
        }
        if self.tile.size() == 0 {
            let message = format!("the view's filetype is empty, so it cannot take {bytes} bytes");
            return Err(Error::new(ErrorClass::Io, message));
        }
        let start = (offset as usize).checked_mul(self.unit);
        let range = start.and_then(|start| Some(start..start.checked_add(bytes)?));
        range.filter(|range| self.holds(range.end)).ok_or_else(|| {
            let message =
                format!("offset is {offset}, and no file reaches {bytes} bytes past that");
            Error::new(ErrorClass::Arg, message)
        })
    }

    /// Where native data from etype `offset` on starts, and its etypes, if the view has no holes and
    /// there are some, all whole.
    #[inline]
    pub fn as_one_run(&self, offset: u64, bytes: usize) -> Option<(u64, u64)> {
        let first = self.tile.dense_offset(usize::MAX).filter(|_| self.tile.size() > 0)?;
        let etypes =
            bytes.checked_div(self.unit).filter(|&it| it > 0 && it * self.unit == bytes)?;
        let start =
            offset.checked_mul(self.unit as u64)?.checked_add(self.displacement + first as u64)?;
        let fits = start <= END_OF_OFFSETS - bytes as u64;
        (fits && self.representation.is_native()).then_some((start, etypes as u64))
    }

    /// Whether the tiles of the first `bytes` of the stream have valid offsets. There is a byte.
    fn holds(&self, bytes: usize) -> bool {
        let tile = &self.tile;
        let reach = ((bytes - 1) / tile.size()) as i128 * tile.extent() as i128;
        let first = i128::from(self.displacement) + tile.true_lower_bound() as i128;
        let end = first + reach.max(0) + tile.true_extent() as i128;
        first + reach >= 0
            && end <= END_OF_OFFSETS.into()
            && bytes.checked_next_multiple_of(tile.size()).is_some_and(|it| it as isize > 0)
    }

    /// Visits a located range of the stream in order.
    pub fn walk<E>(
        &self,
        range: Range<usize>,
        mut visit: impl FnMut(Rows) -> Result<(), E>,
    ) -> Result<(), E> {
        let at = |offset: isize| self.displacement.wrapping_add_signed(offset as i64);
        if let Some(offset) = self.tile.dense_offset(usize::MAX).filter(|_| !range.is_empty()) {
            return visit(Rows::one(at(offset) + range.start as u64, range.len()));
        }
        self.tile.for_each_patch_in_order(range, |patch| {
            let Patch { typed, width, rows: count, typed_pitch: pitch, .. } = patch;
            if pitch >= width as isize {
                return visit(Rows { start: at(typed), width, count, pitch: pitch as usize });
            }
            (0..count).try_for_each(|row| visit(Rows::one(at(patch.row(row).typed), width)))
        })
    }

    pub fn for_each(&self, range: Range<usize>, mut visit: impl FnMut(Rows)) {
        let Ok(()) = self.walk::<Infallible>(range, |rows| {
            visit(rows);
            Ok(())
        });
    }

    /// Where a located byte of the stream lies.
    pub fn offset_of(&self, byte: usize) -> u64 {
        let mut offset = 0;
        self.for_each(byte..byte + 1, |rows| offset = rows.start);
        offset
    }

    /// Where the etype at `offset` starts in the file.
    pub fn offset_of_etype(&self, offset: u64) -> Result<u64> {
        if self.tile.size() == 0 {
            return Ok(self.displacement);
        }
        Ok(self.offset_of(self.locate(offset, 1)?.start))
    }

    /// The first byte of `range` that lies at `offset` or beyond, or else the range's end.
    pub fn first_from(&self, offset: u64, range: Range<usize>) -> usize {
        let Range { start: mut low, end: mut high } = range;
        while low < high {
            let middle = low.midpoint(high);
            let is_before = self.holds(middle + 1) && self.offset_of(middle) < offset;
            if is_before { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The offset of the first etype that starts at or after the end of a file.
    pub fn end_of_file(&self, size: u64) -> u64 {
        if self.tile.size() == 0 {
            return 0;
        }
        self.first_from(size, 0..isize::MAX as usize).div_ceil(self.unit) as u64
    }

    /// Whether each byte of a range that is not empty lies after the one before.
    pub fn ascends(&self, range: &Range<usize>) -> bool {
        let is_one_tile = range.start / self.tile.size() == (range.end - 1) / self.tile.size();
        self.course == Course::Ascending
            && (is_one_tile || self.tile.extent() >= self.tile.true_extent())
    }

    /// Offsets between which a range lies that is not empty; the closest ones if it ascends.
    pub fn span(&self, range: &Range<usize>) -> Range<u64> {
        if !self.ascends(range) {
            return 0..END_OF_OFFSETS;
        }
        self.offset_of(range.start)..self.offset_of(range.end - 1) + 1
    }

    /// About how many runs `bytes` of the stream are.
    pub fn runs_in(&self, bytes: usize) -> usize {
        let (runs, size) = self.tile.runs_within(usize::MAX);
        bytes.div_ceil(size / runs)
    }
}

/// MPICH gives these errors the class of I/O errors.
fn checked_course(name: &str, datatype: &Datatype, may_write: bool) -> Result<Course> {
    let complaint = match datatype.course() {
        _ if datatype.size() == 0 => return Ok(Course::Ascending),
        _ if datatype.true_lower_bound() < 0 => "has a negative displacement",
        Course::Backward => "has displacements that decrease",
        Course::Overlapping if may_write => "overlaps itself, and the file is open for writing",
        course => return Ok(course),
    };
    Err(Error::new(ErrorClass::Io, format!("{name} {complaint}")))
}
