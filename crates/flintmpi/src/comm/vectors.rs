//! Collectives that allocate their results.
#![forbid(unsafe_code)]

use std::slice::{from_mut, from_ref};

use super::messages::room_for;
use crate::plain::blank;
use crate::{Comm, Data, Plain, Result, call};

/// # Collectives that give a `Vec`
/// The `_vec` calls first exchange the lengths, so no rank needs to know the others'. Those that
/// collect give the items in rank order, and how many came from each rank. Those with a root are not
/// for intercommunicators.
impl<U> Comm<U> {
    /// Gives the root every rank's value.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let letter = ['a', 'b'][world.rank()];
    ///     assert_eq!(world.all_gather_value(letter)?, ['a', 'b']);
    ///     assert_eq!(world.gather_value(letter, 1)?, (world.rank() == 1).then(|| vec!['a', 'b']));
    ///     Ok(())
    /// });
    /// ```
    pub fn gather_value<T: Plain>(&self, value: T, root: usize) -> Result<Option<Vec<T>>> {
        let is_root = self.is_root(root)?;
        let mut all = vec![value; if is_root { self.size() } else { 0 }];
        self.gather(from_ref(&value), &mut all, root)?;
        Ok(is_root.then_some(all))
    }

    /// Gives every rank every rank's value.
    pub fn all_gather_value<T: Plain>(&self, value: T) -> Result<Vec<T>> {
        let mut all = vec![value; self.core.size() as usize];
        self.all_gather(from_ref(&value), &mut all).map(|()| all)
    }

    /// Makes the others' `items` a copy of the root's.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let mut primes = if world.rank() == 0 { vec![2, 3, 5] } else { Vec::new() };
    ///     world.broadcast_vec(&mut primes, 0)?;
    ///     assert_eq!(primes, [2, 3, 5]);
    ///     Ok(())
    /// });
    /// ```
    pub fn broadcast_vec<T: Plain>(&self, items: &mut Vec<T>, root: usize) -> Result<()> {
        self.core.require_intra()?;
        let mut len = items.len();
        self.broadcast(&mut len, root)?;
        if len != items.len() {
            *items = blanks(&[len])?;
        }
        self.broadcast(items, root)
    }

    /// Gives the root all ranks' items.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let own = world.scatter_vec("abcde", &[2, 3], 0)?;
    ///     assert_eq!(own, ["ab", "cde"][world.rank()].as_bytes());
    ///     let all = (b"abcde".to_vec(), vec![2, 3]);
    ///     assert_eq!(world.all_gather_vec(&own)?, all);
    ///     assert_eq!(world.gather_vec(&own, 0)?, (world.rank() == 0).then_some(all));
    ///     Ok(())
    /// });
    /// ```
    pub fn gather_vec<S: Data>(&self, input: S, root: usize) -> Result<Option<Collected<S::Item>>> {
        let lens = self.gather_value(len_of(&input)?, root)?;
        let blocks = lens.as_deref().unwrap_or_default();
        let mut all = blanks(blocks)?;
        self.gather_varying(input, (&mut all, blocks), root)?;
        Ok(lens.map(|lens| (all, lens)))
    }

    /// Gives each rank as many of the root's items as the root's `lens` says.
    pub fn scatter_vec<S: Data>(
        &self,
        input: S,
        lens: &[usize],
        root: usize,
    ) -> Result<Vec<S::Item>> {
        self.core.require_intra()?;
        let mut len = 0;
        self.scatter(lens, from_mut(&mut len), root)?;
        let mut own = blanks(&[len])?;
        self.scatter_varying((input, lens), &mut own, root).map(|()| own)
    }

    /// Gives every rank all ranks' items.
    pub fn all_gather_vec<S: Data>(&self, input: S) -> Result<Collected<S::Item>> {
        let lens = self.all_gather_value(len_of(&input)?)?;
        let mut all = blanks::<S::Item>(&lens)?;
        self.all_gather_varying(input, (&mut all, &lens)).map(|()| (all, lens))
    }

    /// Sends each rank as many of the items as `lens` says, and gives what this rank was sent.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let (items, lens) = world.all_to_all_vec(&[1, 2, 3], &[1, 2])?;
    ///     assert_eq!(items, [&[1, 1][..], &[2, 3, 2, 3]][world.rank()]);
    ///     assert_eq!(lens, [world.rank() + 1; 2]);
    ///     Ok(())
    /// });
    /// ```
    pub fn all_to_all_vec<S: Data>(&self, input: S, lens: &[usize]) -> Result<Collected<S::Item>> {
        let mut coming = vec![0; self.core.size() as usize];
        call::same_len(["lens", "the group"], [lens.len(), coming.len()])?;
        self.all_to_all(lens, &mut coming)?;
        let mut all = blanks(&coming)?;
        self.all_to_all_varying((input, lens), (&mut all, &coming)).map(|()| (all, coming))
    }

    fn is_root(&self, root: usize) -> Result<bool> {
        self.core.require_intra()?;
        Ok(root == self.rank())
    }
}

fn len_of(data: &impl Data) -> Result<usize> {
    Ok(data.locate(&mut Default::default())?.len)
}

/// Items in rank order, and how many came from each rank.
type Collected<T> = (Vec<T>, Vec<usize>);

/// Room for blocks of these lengths. A peer may send less than it said, so it holds valid items.
fn blanks<T: Plain>(lens: &[usize]) -> Result<Vec<T>> {
    let len = lens.iter().fold(0, |sum: usize, &len| sum.saturating_add(len));
    let mut items = room_for(len)?;
    items.resize(len, blank());
    Ok(items)
}
