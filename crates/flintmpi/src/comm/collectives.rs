//! Blocking collectives that move data.
#![forbid(unsafe_code)]

use crate::{Block, Comm, Data, DataMut, Input, Result, Root, call};

/// # Collectives
/// A buffer that holds a block for each rank holds them in rank order. The `_varying` calls take it
/// together with a list of [`Block`]s. Ranks other than the root ignore the root's buffer and its
/// list, so those may be empty there.
impl<U> Comm<U> {
    /// Returns when all ranks have called it.
    ///
    /// ```
    /// flintmpi::launch(2, |world| world.barrier().unwrap());
    /// ```
    #[inline]
    pub fn barrier(&self) -> Result<()> {
        self.run(call::barrier())
    }

    /// Copies the root's `data` to the others', which has the same length.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let mut steps = if world.rank() == 0 { 100 } else { 0 };
    ///     world.broadcast(&mut steps, 0)?;
    ///     assert_eq!(steps, 100);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn broadcast(&self, data: impl DataMut, root: impl Into<Root>) -> Result<()> {
        self.run(call::broadcast(data, root)).map(drop)
    }

    /// Puts each rank's `input` in its block of the root's `output`.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let mut all = vec![0; if world.rank() == 0 { 4 } else { 0 }];
    ///     world.gather(&[world.rank(), 7], &mut all, 0)?;
    ///     assert!(world.rank() != 0 || all == [0, 7, 1, 7]);
    ///     let mut own = [9; 2];
    ///     world.scatter(&all, &mut own, 0)?;
    ///     assert_eq!(own, [world.rank(), 7]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn gather<R: DataMut>(
        &self,
        input: impl Data<Item = R::Item>,
        output: R,
        root: impl Into<Root>,
    ) -> Result<()> {
        self.run(call::gather(input, output, root)).map(drop)
    }

    /// The reverse of [`gather`](Self::gather): gives each rank its block of the root's `input`.
    #[inline]
    pub fn scatter<R: DataMut>(
        &self,
        input: impl Data<Item = R::Item>,
        output: R,
        root: impl Into<Root>,
    ) -> Result<()> {
        self.run(call::scatter(input, output, root)).map(drop)
    }

    /// [`gather`](Self::gather) with blocks of different sizes.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let (mut own, mut all) = (vec![world.rank(); world.rank() + 1], [9; 4]);
    ///     world.gather_varying(&own, (&mut all, &[3..4, 0..2]), 0)?;
    ///     assert!(world.rank() != 0 || all == [1, 1, 9, 0]);
    ///     world.scatter_varying((&[4, 5, 6], &[1, 2]), &mut own, 0)?;
    ///     assert_eq!(own, [&[4][..], &[5, 6]][world.rank()]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn gather_varying<R: DataMut>(
        &self,
        input: impl Data<Item = R::Item>,
        output: (R, &[impl Block]),
        root: impl Into<Root>,
    ) -> Result<()> {
        self.run(call::gather_varying(input, output, root)).map(drop)
    }

    /// The reverse of [`gather_varying`](Self::gather_varying).
    #[inline]
    pub fn scatter_varying<R: DataMut>(
        &self,
        input: (impl Data<Item = R::Item>, &[impl Block]),
        output: R,
        root: impl Into<Root>,
    ) -> Result<()> {
        self.run(call::scatter_varying(input, output, root)).map(drop)
    }

    /// A [`gather`](Self::gather) to every rank. In place, a rank's input is its own block.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let mut all = [0; 2];
    ///     world.all_gather(&(world.rank() + 5), &mut all)?;
    ///     assert_eq!(all, [5, 6]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn all_gather<R: DataMut>(&self, input: impl Input<R::Item>, output: R) -> Result<()> {
        self.run(call::all_gather(input, output)).map(drop)
    }

    /// [`all_gather`](Self::all_gather) with blocks of different sizes.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let mut all = [0; 5];
    ///     world.all_gather_varying(["ab", "cde"][world.rank()], (&mut all, &[2, 3]))?;
    ///     assert_eq!(&all, b"abcde");
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn all_gather_varying<R: DataMut>(
        &self,
        input: impl Input<R::Item>,
        output: (R, &[impl Block]),
    ) -> Result<()> {
        self.run(call::all_gather_varying(input, output)).map(drop)
    }

    /// Sends block `j` of rank `i`'s `input` to block `i` of rank `j`'s `output`.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let mut column = [0; 2];
    ///     world.all_to_all(&[[1, 2], [3, 4]][world.rank()], &mut column)?;
    ///     assert_eq!(column, [[1, 3], [2, 4]][world.rank()]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn all_to_all<R: DataMut>(&self, input: impl Input<R::Item>, output: R) -> Result<()> {
        self.run(call::all_to_all(input, output)).map(drop)
    }

    /// [`all_to_all`](Self::all_to_all) with blocks of different sizes. If the receivers do not know
    /// them, use [`all_to_all_vec`](Self::all_to_all_vec).
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let (len, mut room) = (world.rank() + 1, [0; 4]);
    ///     world.all_to_all_varying((&[1, 2, 3], &[1, 2]), (&mut room, &[len, len]))?;
    ///     assert_eq!(room, [[1, 1, 0, 0], [2, 3, 2, 3]][world.rank()]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn all_to_all_varying<R: DataMut>(
        &self,
        input: (impl Data<Item = R::Item>, &[impl Block]),
        output: (R, &[impl Block]),
    ) -> Result<()> {
        self.run(call::all_to_all_varying(input, output)).map(drop)
    }

    /// Sends `input` to all [`destinations`](Self::destinations). `output` has a block for each of
    /// the [`sources`](Self::sources), and those beyond a border stay as they are.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let line = world.grid(&[flintmpi::Axis::bounded(2)])?;
    ///     let mut around = [9; 2];
    ///     line.neighbour_all_gather(&line.rank(), &mut around)?;
    ///     assert_eq!(around, [[9, 1], [0, 9]][line.rank()]);
    ///     line.neighbour_all_to_all(&[5, 6], &mut around)?;
    ///     assert_eq!(around, [[9, 5], [6, 9]][line.rank()]);
    ///     Ok(())
    /// });
    /// ```
    #[inline]
    pub fn neighbour_all_gather<R: DataMut>(
        &self,
        input: impl Data<Item = R::Item>,
        output: R,
    ) -> Result<()> {
        self.run(call::neighbour_all_gather(input, output)).map(drop)
    }

    /// [`neighbour_all_gather`](Self::neighbour_all_gather) with blocks of different sizes.
    #[inline]
    pub fn neighbour_all_gather_varying<R: DataMut>(
        &self,
        input: impl Data<Item = R::Item>,
        output: (R, &[impl Block]),
    ) -> Result<()> {
        self.run(call::neighbour_all_gather_varying(input, output)).map(drop)
    }

    /// Like [`neighbour_all_gather`](Self::neighbour_all_gather), but `input` has a block for each
    /// destination.
    #[inline]
    pub fn neighbour_all_to_all<R: DataMut>(
        &self,
        input: impl Data<Item = R::Item>,
        output: R,
    ) -> Result<()> {
        self.run(call::neighbour_all_to_all(input, output)).map(drop)
    }

    /// [`neighbour_all_to_all`](Self::neighbour_all_to_all) with blocks of different sizes.
    #[inline]
    pub fn neighbour_all_to_all_varying<R: DataMut>(
        &self,
        input: (impl Data<Item = R::Item>, &[impl Block]),
        output: (R, &[impl Block]),
    ) -> Result<()> {
        self.run(call::neighbour_all_to_all_varying(input, output)).map(drop)
    }
}
