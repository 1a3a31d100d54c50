//! Where a type map begins and ends.

use crate::Error;

/// One end of a type. An end set by a marker (`resized`, `MPI_LB`, `MPI_UB`) overrides every
/// unmarked end in the types built from it.
#[derive(Clone, Copy, Debug)]
struct End {
    at: isize,
    marked: bool,
}

impl End {
    fn moved(self, by: isize) -> Result<Self, Error> {
        Ok(Self { at: add(self.at, by)?, ..self })
    }

    fn outer(self, other: Self, pick: fn(isize, isize) -> isize) -> Self {
        match (self.marked, other.marked) {
            (true, false) => self,
            (false, true) => other,
            _ => Self { at: pick(self.at, other.at), ..self },
        }
    }
}

/// The default is the empty type map.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    ends: Option<(End, End)>,
    /// The first byte of data, and one past the last.
    data: Option<(isize, isize)>,
}

impl Bounds {
    pub fn of_bytes(size: usize) -> Self {
        let end = |at| End { at, marked: false };
        Self { ends: Some((end(0), end(size as isize))), data: Some((0, size as isize)) }
    }

    pub fn of_marker(lower: bool) -> Self {
        let end = |marked| End { at: 0, marked };
        Self { ends: Some((end(lower), end(!lower))), data: None }
    }

    pub fn resized(self, lower: isize, extent: isize) -> Result<Self, Error> {
        let end = |at| End { at, marked: true };
        Ok(Self { ends: Some((end(lower), end(add(lower, extent)?))), ..self })
    }

    pub fn repeated(self, count: usize, stride: isize) -> Result<Self, Error> {
        let Some(steps) = count.checked_sub(1) else { return Ok(Self::default()) };
        let last = isize::try_from(steps as i128 * stride as i128).map_err(|_| Error::Overflow)?;
        self.stretched(last.min(0), last.max(0))
    }

    /// The bounds of copies that are moved by amounts from `down` to `up`.
    #[inline]
    pub fn stretched(mut self, down: isize, up: isize) -> Result<Self, Error> {
        if let Some((lower, upper)) = self.ends {
            self.ends = Some((lower.moved(down)?, upper.moved(up)?));
        }
        if let Some((first, end)) = self.data {
            self.data = Some((add(first, down)?, add(end, up)?));
        }
        Ok(self)
    }

    pub fn union(self, other: Self) -> Self {
        fn either<T>(a: Option<T>, b: Option<T>, both: impl Fn(T, T) -> T) -> Option<T> {
            match (a, b) {
                (Some(a), Some(b)) => Some(both(a, b)),
                (a, b) => a.or(b),
            }
        }
        Self {
            ends: either(self.ends, other.ends, |a, b| {
                (a.0.outer(b.0, isize::min), a.1.outer(b.1, isize::max))
            }),
            data: either(self.data, other.data, |a, b| (a.0.min(b.0), a.1.max(b.1))),
        }
    }

    /// Rounds the extent up to `align`, as C pads a struct, unless a marker fixes the upper end.
    pub fn padded(mut self, align: usize) -> Result<Self, Error> {
        if let Some((lower, upper)) = &mut self.ends
            && !upper.marked
        {
            *upper = upper.moved(lower.at.wrapping_sub(upper.at).rem_euclid(align as isize))?;
        }
        Ok(self)
    }

    /// The lower bound and the extent.
    pub fn span(&self) -> Result<(isize, isize), Error> {
        span(self.ends.map(|(lower, upper)| (lower.at, upper.at)))
    }

    /// The true lower bound and the true extent.
    pub fn true_span(&self) -> Result<(isize, isize), Error> {
        span(self.data)
    }
}

fn span(range: Option<(isize, isize)>) -> Result<(isize, isize), Error> {
    let (start, end) = range.unwrap_or_default();
    Ok((start, end.checked_sub(start).ok_or(Error::Overflow)?))
}

fn add(a: isize, b: isize) -> Result<isize, Error> {
    a.checked_add(b).ok_or(Error::Overflow)
}
