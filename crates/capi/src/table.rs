//! Objects behind small integers. A look-up takes no lock, and a stale id finds nothing.
//!
//! An id is a slot's index and its generation. A slot is one word: the object's address, with the
//! generation in the low bits. Freed slots queue up for a long time before they are reused, so an
//! id repeats only after [`QUARANTINE`] × [`GENERATIONS`] other objects have been freed.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::LazyLock;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use flint_os::BiasedLock;

/// The width of an id.
pub const ID_BITS: u32 = 26;
/// The most objects that one table holds.
pub const CAPACITY: usize = (1 << ID_BITS) / GENERATIONS;
const GENERATIONS: usize = align_of::<Aligned<()>>();
const QUARANTINE: usize = 4096;
const CHUNK: usize = 4096;

#[repr(C, align(16))]
struct Aligned<T>(T);

type Slot<T> = AtomicPtr<Aligned<T>>;

/// Meant for statics: dropping a table frees nothing.
pub struct Table<T> {
    /// Allocated on first use, and never freed.
    chunks: [AtomicPtr<[Slot<T>; CHUNK]>; CAPACITY / CHUNK],
    /// Held by every writer of a slot.
    vacant: LazyLock<BiasedLock<Vacant<T>>>,
    /// Threads share the objects, and any thread may remove one.
    sharing: PhantomData<std::sync::Arc<T>>,
}

struct Vacant<T> {
    /// The next id of each freed slot, oldest first.
    freed: VecDeque<u32>,
    /// How many slots have ever been used.
    used: usize,
    /// The box of the last object that was removed, which saves the next one an allocation.
    spare: Option<Box<MaybeUninit<Aligned<T>>>>,
}

impl<T> Table<T> {
    /// An empty table.
    pub const fn new() -> Self {
        Self {
            chunks: [const { AtomicPtr::new(null_mut()) }; CAPACITY / CHUNK],
            vacant: LazyLock::new(|| {
                BiasedLock::new(Vacant { freed: VecDeque::new(), used: 0, spare: None })
            }),
            sharing: PhantomData,
        }
    }

    /// Stores an object and returns its id, unless the table is full.
    pub fn insert(&self, object: T) -> Option<u32> {
        let mut vacant = self.vacant.lock();
        let id = if vacant.freed.len() > QUARANTINE || vacant.used == CAPACITY {
            vacant.freed.pop_front()? as usize
        } else {
            vacant.used += 1;
            (vacant.used - 1) * GENERATIONS
        };
        let (index, generation) = (id / GENERATIONS, id % GENERATIONS);
        let slot = self.slot(index).or_else(|| {
            let chunk = Box::new([const { AtomicPtr::new(null_mut()) }; CHUNK]);
            // Publishes the empty slots: pairs with the load in `slot`.
            self.chunks[index / CHUNK].store(Box::into_raw(chunk), Release);
            self.slot(index)
        })?;
        let room = vacant.spare.take().unwrap_or_else(Box::new_uninit);
        let object = Box::into_raw(Box::write(room, Aligned(object)));
        // Publishes the object: pairs with the load in `find`.
        slot.store(object.map_addr(|address| address | generation), Release);
        Some(id as u32)
    }

    /// The object with this id.
    ///
    /// # Safety
    /// Nobody removes the object while the reference is in use.
    #[inline(always)]
    pub unsafe fn get(&self, id: u32) -> Option<&T> {
        // SAFETY: `find` gives a box that `insert` made, and the caller keeps it alive.
        self.find(id).map(|(_, object)| unsafe { &(*object).0 })
    }

    /// Takes the object with this id out.
    pub fn remove(&self, id: u32) -> Option<T> {
        let mut vacant = self.vacant.lock();
        let (slot, object) = self.find(id)?;
        slot.store(null_mut(), Relaxed);
        let mask = GENERATIONS as u32 - 1;
        vacant.freed.push_back(id & !mask | (id + 1) & mask);
        // SAFETY: the slot owned this box, and we emptied it under the writers' lock. The object
        // moves out once, since the box then counts as uninitialised.
        let (object, room) = unsafe { (object.read().0, Box::from_raw(object.cast())) };
        vacant.spare = Some(room);
        Some(object)
    }

    #[inline(always)]
    fn find(&self, id: u32) -> Option<(&Slot<T>, *mut Aligned<T>)> {
        let (index, generation) = (id as usize / GENERATIONS, id as usize % GENERATIONS);
        let slot = self.slot(index)?;
        let object = slot.load(Acquire).map_addr(|word| word ^ generation);
        (object.addr().is_multiple_of(GENERATIONS) && !object.is_null()).then_some((slot, object))
    }

    #[inline(always)]
    fn slot(&self, index: usize) -> Option<&Slot<T>> {
        // SAFETY: a chunk is null, or a box that is never freed.
        let chunk = unsafe { self.chunks.get(index / CHUNK)?.load(Acquire).as_ref() }?;
        Some(&chunk[index % CHUNK])
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::thread;

    use super::*;

    fn get(table: &Table<usize>, id: u32) -> Option<usize> {
        // SAFETY: no test removes an object that another thread reads.
        unsafe { table.get(id).copied() }
    }

    #[test]
    fn only_live_ids_find_objects() {
        let table = Table::new();
        let (kept, freed) = (table.insert(1).unwrap(), table.insert(2).unwrap());
        assert_eq!(table.remove(freed), Some(2));
        assert_eq!(table.remove(freed), None);
        for id in (0..100_000).chain([(1 << ID_BITS) - 1, 1 << ID_BITS, u32::MAX]) {
            assert_eq!(get(&table, id), (id == kept).then_some(1), "id {id}");
        }
    }

    #[test]
    fn churn_neither_repeats_ids_soon_nor_grows() {
        let table = Table::new();
        let mut seen = HashSet::new();
        for object in 0..QUARANTINE * GENERATIONS {
            let id = table.insert(object).unwrap();
            assert!(seen.insert(id));
            assert_eq!(table.remove(id), Some(object));
        }
        assert_eq!(table.vacant.lock().used, QUARANTINE + 1);
    }

    #[test]
    fn a_full_table_refuses_until_a_slot_is_freed() {
        let table = Table::new();
        table.vacant.lock().used = CAPACITY - 1;
        let last = table.insert(1).unwrap();
        assert!(last < 1 << ID_BITS);
        assert_eq!(table.insert(2), None);
        table.remove(last);
        let reused = table.insert(3).unwrap();
        assert_eq!((get(&table, last), get(&table, reused)), (None, Some(3)));
    }

    #[test]
    fn threads_see_their_own_objects_while_the_table_grows() {
        let table = Table::new();
        let work = |first: usize| {
            let objects = first..first + 2 * CHUNK;
            let ids: Vec<_> = objects.clone().map(|object| table.insert(object).unwrap()).collect();
            for (id, object) in ids.into_iter().zip(objects) {
                assert_eq!((get(&table, id), table.remove(id)), (Some(object), Some(object)));
            }
        };
        thread::scope(|scope| {
            for thread in 0..4 {
                scope.spawn(move || work(thread << 20));
            }
        });
    }
}
