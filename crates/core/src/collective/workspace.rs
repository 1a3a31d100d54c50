//! What a thread keeps between collectives, so that a repeated one allocates nothing. Plans do not
//! depend on the communicator, so memory does not grow with the number of communicators.
#![forbid(unsafe_code)]

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::rc::Rc;

use flint_plan::{Algorithm, Role, SCRATCH_AREAS, Step};
use rustc_hash::FxHashMap;

use super::executor::Cursor;
use crate::{Error, ErrorClass, Result};

/// The cache is emptied when its plans have this many steps, which take about 1 MB.
const MAX_CACHED_STEPS: usize = 1 << 15;
/// Scratch memory beyond this is given back after the call.
const MAX_KEPT_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Workspace {
    pub plans: PlanCache,
    pub cursor: Cursor,
    pub areas: [Scratch; SCRATCH_AREAS],
    /// For operands that are not laid out as their operation needs.
    pub operands: [Scratch; 2],
    /// For a window of a broadcast that is not dense.
    pub stage: Scratch,
    /// Where the blocks of a reduce-scatter start.
    pub starts: Vec<usize>,
}

thread_local! {
    static SPARE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

impl Workspace {
    /// Lends the thread's workspace. A nested call, or one at the thread's exit, gets a new one.
    #[inline(always)]
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        let mut this = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let result = work(&mut this);
        this.areas.iter_mut().for_each(Scratch::trim);
        this.operands.iter_mut().for_each(Scratch::trim);
        this.stage.trim();
        _ = SPARE.try_with(|spare| spare.set(Some(this)));
        result
    }
}

#[derive(Default)]
pub(super) struct PlanCache {
    /// Each algorithm's last plan, which is found without hashing.
    latest: [Option<(Role, Rc<[Step]>)>; Algorithm::ALL.len()],
    plans: FxHashMap<(Algorithm, Role), Rc<[Step]>>,
    steps: usize,
}

impl PlanCache {
    #[inline(always)]
    pub fn get(&mut self, algorithm: Algorithm, role: &Role) -> &[Step] {
        if self.latest[algorithm as usize].as_ref().is_none_or(|latest| latest.0 != *role) {
            self.find(algorithm, role);
        }
        &self.latest[algorithm as usize].as_ref().expect("it has just been found").1
    }

    #[inline(never)]
    fn find(&mut self, algorithm: Algorithm, &role: &Role) {
        if self.steps > MAX_CACHED_STEPS {
            (self.plans, self.steps) = Default::default();
        }
        let plan = self.plans.entry((algorithm, role)).or_insert_with(|| {
            let plan = algorithm.plan(role);
            self.steps += plan.len() + 1;
            plan.into()
        });
        self.latest[algorithm as usize] = Some((role, plan.clone()));
    }
}

#[repr(align(64))]
struct Line {
    _bytes: [MaybeUninit<u8>; Scratch::ALIGN],
}

/// Memory that grows on demand, and is never initialised in advance.
#[derive(Default)]
pub(super) struct Scratch(Vec<Line>);

impl Scratch {
    pub const ALIGN: usize = 64;

    /// The address of `bytes` bytes. They stay valid, and keep their values, until more are needed.
    #[inline(always)]
    pub fn room(&mut self, bytes: usize) -> Result<*mut u8> {
        if bytes > self.0.capacity() * Self::ALIGN {
            self.grow(bytes)?;
        }
        Ok(self.0.as_mut_ptr().cast())
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        self.0 = Vec::new();
        self.0.try_reserve_exact(bytes.div_ceil(Self::ALIGN)).map_err(|_| {
            Error::new(ErrorClass::NoMem, format!("no memory for {bytes} bytes of scratch space"))
        })
    }

    #[inline(always)]
    fn trim(&mut self) {
        if self.0.capacity() > MAX_KEPT_BYTES / Self::ALIGN {
            self.0 = Vec::new();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_is_bounded() {
        let mut cache = PlanCache::default();
        for root in 0..1000 {
            let role = Role { rank: root, size: 1000, root, in_place: false };
            assert!(cache.get(Algorithm::GatherLinear, &role).len() > 999);
            assert!(cache.plans.len() <= MAX_CACHED_STEPS / 999 + 1);
        }
    }

    #[test]
    fn only_small_scratch_is_kept() {
        Workspace::with(|workspace| {
            workspace.areas[0].room(64).unwrap();
            workspace.areas[1].room(MAX_KEPT_BYTES + 1).unwrap();
            assert_eq!(workspace.stage.room(usize::MAX).unwrap_err().class(), ErrorClass::NoMem);
        });
        let kept = Workspace::with(|workspace| workspace.areas.each_ref().map(|a| a.0.capacity()));
        assert_eq!(kept, [1, 0, 0]);
    }
}
