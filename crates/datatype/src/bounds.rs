//! Where a type map begins and ends.

use crate::Error;

/// What sets an end. A later source overrides every earlier one in the types built from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    /// The end is 0, and stays there.
    #[default]
    Nothing,
    Data,
    /// `resized`, `MPI_LB` or `MPI_UB`.
    Marker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct End {
    at: isize,
    source: Source,
}

impl End {
    #[inline(always)]
    fn moved(self, by: isize) -> Result<Self, Error> {
        let by = if self.source == Source::Nothing { 0 } else { by };
        Ok(Self { at: self.at.checked_add(by).ok_or(Error::Overflow)?, ..self })
    }

    #[inline(always)]
    fn outer(self, other: Self, pick: impl Fn(isize, isize) -> isize) -> Self {
        if self.source == other.source {
            return Self { at: pick(self.at, other.at), ..self };
        }
        if self.source > other.source { self } else { other }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Span {
    lower: End,
    upper: End,
}

impl Span {
    fn new(lower: isize, upper: isize, source: Source) -> Self {
        Self { lower: End { at: lower, source }, upper: End { at: upper, source } }
    }

    #[inline(always)]
    fn stretched(self, down: isize, up: isize) -> Result<Self, Error> {
        Ok(Self { lower: self.lower.moved(down)?, upper: self.upper.moved(up)? })
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        let lower = self.lower.outer(other.lower, isize::min);
        Self { lower, upper: self.upper.outer(other.upper, isize::max) }
    }

    fn start_and_extent(self) -> Result<(isize, isize), Error> {
        Ok((self.lower.at, self.upper.at.checked_sub(self.lower.at).ok_or(Error::Overflow)?))
    }
}

/// The default is the empty type map.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    ends: Span,
    /// The first byte of data, and one past the last.
    data: Span,
}

impl Bounds {
    pub fn of_data(start: isize, end: isize) -> Self {
        let data = Span::new(start, end, Source::Data);
        Self { ends: data, data }
    }

    /// Whether the data alone sets both ends, with no padding.
    pub fn are_tight(&self) -> bool {
        self.ends == self.data
    }

    /// A marker has no bearing on the other end, as in MPICH.
    pub fn of_marker(is_lower: bool) -> Self {
        let mut bounds = Self::default();
        let end = if is_lower { &mut bounds.ends.lower } else { &mut bounds.ends.upper };
        end.source = Source::Marker;
        bounds
    }

    pub fn resized(self, lower: isize, extent: isize) -> Result<Self, Error> {
        let upper = lower.checked_add(extent).ok_or(Error::Overflow)?;
        Ok(Self { ends: Span::new(lower, upper, Source::Marker), ..self })
    }

    /// The bounds of copies that are moved by amounts from `down` to `up`.
    #[inline(always)]
    pub fn stretched(self, down: isize, up: isize) -> Result<Self, Error> {
        Ok(Self { ends: self.ends.stretched(down, up)?, data: self.data.stretched(down, up)? })
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { ends: self.ends.union(other.ends), data: self.data.union(other.data) }
    }

    /// Rounds the extent up to `align`, as C pads a struct, unless a marker fixes the upper end.
    pub fn padded(mut self, align: usize) -> Result<Self, Error> {
        let Span { lower, upper } = &mut self.ends;
        if upper.source == Source::Data {
            *upper = upper.moved(lower.at.wrapping_sub(upper.at).rem_euclid(align as isize))?;
        }
        Ok(self)
    }

    /// The lower bound and the extent.
    pub fn span(&self) -> Result<(isize, isize), Error> {
        self.ends.start_and_extent()
    }

    /// The true lower bound and the true extent.
    pub fn true_span(&self) -> Result<(isize, isize), Error> {
        self.data.start_and_extent()
    }
}
