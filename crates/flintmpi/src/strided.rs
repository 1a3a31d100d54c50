//! Views of some elements of a slice: every nth, or a region of a grid.
#![forbid(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use flint_datatype::Datatype;

use crate::data::{Shapes, Span};
use crate::plain::datatype_of;
use crate::{Data, DataMut, Error, ErrorClass, Plain, Result};

/// Some elements of a slice, as a buffer to send. They travel without a copy in between, and arrive
/// like a slice of as many items.
///
/// Making one costs about as much as a small message, so keep it outside hot loops where you can.
///
/// ```
/// use flintmpi::Strided;
///
/// let world = flintmpi::init()?;
/// let grid = [1, 2, 3,
///             4, 5, 6];
/// world.send(Strided::region(&grid, [2, 3], [0..2, 1..3])?, 0, 0)?;
/// world.send(Strided::step_by(&grid[1..], 3)?, 0, 0)?;
/// assert_eq!(world.receive_vec::<i32>(0, 0)?.0, [2, 3, 5, 6]);
/// assert_eq!(world.receive_vec::<i32>(0, 0)?.0, [2, 5]);
/// # Ok::<(), flintmpi::Error>(())
/// ```
#[derive(Clone)]
pub struct Strided<'a, T>(Selection<T>, PhantomData<&'a [T]>);

/// Some elements of a slice, as a buffer to send or to overwrite. The others are never touched.
///
/// ```
/// use flintmpi::StridedMut;
///
/// let world = flintmpi::init()?;
/// let mut grid = [0, 1, 2,
///                 0, 3, 4];
/// let [halo, edge] = StridedMut::regions(&mut grid, [2, 3], [[0..2, 0..1], [0..2, 2..3]])?;
/// world.send_receive((edge, 0, 0), (halo, 0, 0))?;
/// assert_eq!(grid, [2, 1, 2, 4, 3, 4]);
/// # Ok::<(), flintmpi::Error>(())
/// ```
pub struct StridedMut<'a, T>(Selection<T>, PhantomData<&'a mut [T]>);

impl<'a, T: Plain> Strided<'a, T> {
    /// The first element, and every `step`th after it.
    pub fn step_by(items: &'a [T], step: usize) -> Result<Self> {
        Ok(Self(stepped(Span::of(items), step)?, PhantomData))
    }

    /// A range along each axis of a grid that has `sizes`, and whose last index runs fastest.
    pub fn region<const AXES: usize>(
        grid: &'a [T],
        sizes: [usize; AXES],
        ranges: [Range<usize>; AXES],
    ) -> Result<Self> {
        Ok(Self(region(&Span::of(grid), &sizes, &ranges)?, PhantomData))
    }
}

impl<'a, T: Plain> StridedMut<'a, T> {
    /// Like [`Strided::step_by`].
    pub fn step_by(items: &'a mut [T], step: usize) -> Result<Self> {
        Ok(Self(stepped(Span::of(&raw mut *items), step)?, PhantomData))
    }

    /// Like [`Strided::region`].
    pub fn region<const AXES: usize>(
        grid: &'a mut [T],
        sizes: [usize; AXES],
        ranges: [Range<usize>; AXES],
    ) -> Result<Self> {
        Self::regions(grid, sizes, [ranges]).map(|[view]| view)
    }

    /// Several regions of one grid, which can be in flight at once. They must not overlap.
    pub fn regions<const AXES: usize, const N: usize>(
        grid: &'a mut [T],
        sizes: [usize; AXES],
        regions: [[Range<usize>; AXES]; N],
    ) -> Result<[Self; N]> {
        let (grid, mut views) = (Span::of(&raw mut *grid), Vec::with_capacity(N));
        for (index, ranges) in regions.iter().enumerate() {
            let meet =
                |(a, b): (&Range<usize>, &Range<usize>)| a.start.max(b.start) < a.end.min(b.end);
            if let Some(other) = regions[..index].iter().find(|it| it.iter().zip(ranges).all(meet))
            {
                return Err(misfit(format!("the regions {other:?} and {ranges:?} overlap")));
            }
            views.push(Self(region(&grid, &sizes, ranges)?, PhantomData));
        }
        let mut views = views.into_iter();
        Ok(std::array::from_fn(|_| views.next().expect("each region has a view")))
    }
}

macro_rules! views {
    ($($view:ty),*) => {$(
        impl<T: Plain> Data for $view {
            type Item = T;

            #[inline]
            fn span(&self, _: &mut Shapes) -> Result<Span<T>> {
                Ok(self.0.span)
            }
        }
    )*};
}

views!(
    Strided<'_, T>,
    &Strided<'_, T>,
    StridedMut<'_, T>,
    &StridedMut<'_, T>,
    &mut StridedMut<'_, T>
);

impl<T: Plain> DataMut for StridedMut<'_, T> {
    #[inline]
    fn span_mut(&mut self, _: &mut Shapes) -> Result<Span<T>> {
        Ok(self.0.span)
    }
}

impl<T: Plain> DataMut for &mut StridedMut<'_, T> {
    #[inline]
    fn span_mut(&mut self, _: &mut Shapes) -> Result<Span<T>> {
        Ok(self.0.span)
    }
}

fn stepped<T: Plain>(all: Span<T>, step: usize) -> Result<Selection<T>> {
    if step == 0 {
        return Err(misfit("step is 0, but must be positive".into()));
    }
    Selection::along(all.first, vec![(all.len.div_ceil(step), step.min(all.len) as isize)])
}

fn region<T: Plain>(
    grid: &Span<T>,
    sizes: &[usize],
    ranges: &[Range<usize>],
) -> Result<Selection<T>> {
    if sizes.iter().try_fold(1_usize, |cells, &size| cells.checked_mul(size)) != Some(grid.len) {
        return Err(misfit(format!("a slice of {} is not a grid of {sizes:?}", grid.len)));
    }
    let (mut axes, mut stride, mut first) = (Vec::new(), grid.len, 0);
    for (&size, range) in sizes.iter().zip(ranges) {
        if range.start > range.end || range.end > size {
            return Err(misfit(format!("the region {ranges:?} is not inside a grid of {sizes:?}")));
        }
        stride /= size.max(1);
        first += range.start * stride;
        axes.push((range.len(), stride as isize));
    }
    Selection::along(grid.first.wrapping_add(first), axes)
}

#[cold]
fn misfit(message: String) -> Error {
    Error::new(ErrorClass::Buffer, message)
}

/// Where items lie that do not follow each other.
#[derive(Clone)]
pub(crate) struct Shape {
    /// The length of each axis and its stride in items, the fastest last.
    axes: Vec<(usize, isize)>,
    datatype: Datatype,
}

/// A span, and the shape that it points to.
#[derive(Clone)]
pub(crate) struct Selection<T> {
    pub span: Span<T>,
    #[cfg_attr(not(feature = "ndarray"), expect(dead_code, reason = "it keeps the shape alive"))]
    pub shape: Option<Arc<Shape>>,
}

impl<T: Plain> Selection<T> {
    /// The items along `axes` from `first`, all of which lie in one allocation.
    pub fn along(first: *mut T, mut axes: Vec<(usize, isize)>) -> Result<Self> {
        if axes.iter().any(|&(len, _)| len == 0) {
            return Ok(Self { span: Span::of(&[]), shape: None });
        }
        axes.retain(|&(len, _)| len > 1);
        let item = size_of::<T>() as isize;
        let datatype = (axes.iter().rev())
            .try_fold(datatype_of::<T>().clone(), |row, &(len, by)| row.hvector(len, 1, by * item))
            .map_err(|cause| misfit(format!("the view is too large: {cause}")))?;
        let len = datatype.size() / crate::plain::item_bytes::<T>();
        let run = axes
            .iter()
            .rev()
            .try_fold(1, |run, &(len, by)| (by == run).then(|| run * len as isize));
        let shape = run.is_none().then(|| Arc::new(Shape { axes, datatype }));
        Ok(Self {
            span: Span { first, len, shape: shape.as_deref().map(NonNull::from), on_device: None },
            shape,
        })
    }
}

impl Shape {
    #[inline]
    pub fn datatype(&self) -> &Datatype {
        &self.datatype
    }

    /// Visits each item's distance from the first, in items.
    pub fn for_each_offset(&self, visit: &mut dyn FnMut(isize)) {
        fn walk(axes: &[(usize, isize)], start: isize, visit: &mut dyn FnMut(isize)) {
            let Some((&(len, stride), inner)) = axes.split_first() else { return visit(start) };
            (0..len as isize).for_each(|index| walk(inner, start + index * stride, visit));
        }
        walk(&self.axes, 0, visit);
    }
}
