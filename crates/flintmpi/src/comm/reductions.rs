//! Blocking collectives that combine data.
#![forbid(unsafe_code)]

use std::slice::{from_mut, from_ref};

use crate::op::Op;
use crate::{Block, Comm, Data, DataMut, Input, Plain, Result, Root, call};

/// # Reductions
/// These combine the ranks' inputs item by item, in rank order, with an operation of
/// [`op`](crate::op) or a closure.
impl<U> Comm<U> {
    /// Gives the root the result. In place, every rank's operand is in its `output`.
    ///
    /// ```
    /// use flintmpi::op::Max;
    ///
    /// flintmpi::launch(3, |world| {
    ///     let mut peaks = [0; 2];
    ///     world.reduce(&[world.rank(), 1], &mut peaks, Max, 0)?;
    ///     assert_eq!(peaks, if world.rank() == 0 { [2, 1] } else { [0, 0] });
    ///     assert_eq!(world.reduce_value(world.rank(), Max, 1)?, (world.rank() == 1).then_some(2));
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn reduce<R: DataMut>(
        &self,
        input: impl Input<R::Item>,
        output: R,
        op: impl Op<R::Item>,
        root: impl Into<Root>,
    ) -> Result<()> {
        self.run(call::reduce(input, output, op, root)).map(drop)
    }

    /// [`reduce`](Self::reduce) of one value, which the root alone gets. It is not for
    /// intercommunicators.
    #[inline]
    pub fn reduce_value<T: Plain>(
        &self,
        mut value: T,
        op: impl Op<T>,
        root: usize,
    ) -> Result<Option<T>> {
        self.core.require_intra()?;
        self.reduce(from_ref(&{ value }), from_mut(&mut value), op, root)?;
        Ok((root == self.rank()).then_some(value))
    }

    /// Gives every rank the result, with the same bits.
    ///
    /// ```
    /// use flintmpi::op::Sum;
    ///
    /// flintmpi::launch(2, |world| {
    ///     let mut sums = vec![0.0; 2];
    ///     world.all_reduce(&[0.5, 2.0], &mut sums, Sum)?;
    ///     assert_eq!(sums, [1.0, 4.0]);
    ///     let length = world.all_reduce_value([3.0, 4.0][world.rank()], f64::hypot)?;
    ///     assert_eq!(length, 5.0);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn all_reduce<R: DataMut>(
        &self,
        input: impl Input<R::Item>,
        output: R,
        op: impl Op<R::Item>,
    ) -> Result<()> {
        self.run(call::all_reduce(input, output, op)).map(drop)
    }

    /// [`all_reduce`](Self::all_reduce) of one value.
    #[inline]
    pub fn all_reduce_value<T: Plain>(&self, mut value: T, op: impl Op<T>) -> Result<T> {
        self.all_reduce(from_ref(&{ value }), from_mut(&mut value), op).map(|()| value)
    }

    /// Gives each rank the result of the ranks up to and including itself.
    ///
    /// ```
    /// use flintmpi::op::Sum;
    ///
    /// flintmpi::launch(3, |world| {
    ///     let mut end = 0;
    ///     world.scan(&10, &mut end, Sum)?;
    ///     assert_eq!(world.scan_value(10, Sum)?, end);
    ///     let start = world.exclusive_scan_value(10, Sum)?.unwrap_or(0);
    ///     assert_eq!(start..end, 10 * world.rank()..10 * world.rank() + 10);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn scan<R: DataMut>(
        &self,
        input: impl Input<R::Item>,
        output: R,
        op: impl Op<R::Item>,
    ) -> Result<()> {
        self.run(call::scan(input, output, op)).map(drop)
    }

    /// [`scan`](Self::scan) of one value.
    #[inline]
    pub fn scan_value<T: Plain>(&self, mut value: T, op: impl Op<T>) -> Result<T> {
        self.scan(from_ref(&{ value }), from_mut(&mut value), op).map(|()| value)
    }

    /// Like [`scan`](Self::scan), without a rank's own input. Rank 0's output stays as it is.
    #[inline]
    pub fn exclusive_scan<R: DataMut>(
        &self,
        input: impl Input<R::Item>,
        output: R,
        op: impl Op<R::Item>,
    ) -> Result<()> {
        self.run(call::exclusive_scan(input, output, op)).map(drop)
    }

    /// [`exclusive_scan`](Self::exclusive_scan) of one value. Rank 0 gets none.
    #[inline]
    pub fn exclusive_scan_value<T: Plain>(
        &self,
        mut value: T,
        op: impl Op<T>,
    ) -> Result<Option<T>> {
        self.exclusive_scan(from_ref(&{ value }), from_mut(&mut value), op)?;
        Ok((self.rank() > 0).then_some(value))
    }

    /// Gives each rank its block of the result.
    ///
    /// ```
    /// use flintmpi::op::Sum;
    ///
    /// flintmpi::launch(2, |world| {
    ///     let mut own = vec![0; 2];
    ///     world.reduce_scatter(&[1, 2, 3, 4], &mut own, Sum)?;
    ///     assert_eq!(own, [[2, 4], [6, 8]][world.rank()]);
    ///     own.truncate(world.rank() + 1);
    ///     world.reduce_scatter_varying((&[5, 6, 7], &[1, 2]), &mut own, Sum)?;
    ///     assert_eq!(own, [&[10][..], &[12, 14]][world.rank()]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn reduce_scatter<R: DataMut>(
        &self,
        input: impl Data<Item = R::Item>,
        output: R,
        op: impl Op<R::Item>,
    ) -> Result<()> {
        self.run(call::reduce_scatter(input, output, op)).map(drop)
    }

    /// [`reduce_scatter`](Self::reduce_scatter) with blocks of different sizes.
    #[inline]
    pub fn reduce_scatter_varying<R: DataMut>(
        &self,
        input: (impl Data<Item = R::Item>, &[impl Block]),
        output: R,
        op: impl Op<R::Item>,
    ) -> Result<()> {
        self.run(call::reduce_scatter_varying(input, output, op)).map(drop)
    }
}
