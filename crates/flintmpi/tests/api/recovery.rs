//! Going on after a rank has died.

use std::sync::Mutex;
use std::time::Duration;

use flintmpi::component::{self, Below, Component, Fault, Layout, Module, Offer};
use flintmpi::op::Sum;
use flintmpi::{Agreement, Any, ErrorClass, Launch, call};

use crate::assert_fails;

static HEARD: Mutex<Vec<Fault>> = Mutex::new(Vec::new());

/// Provides no collective, and notes the faults that it hears of.
struct Listener;

impl Component for Listener {
    fn name(&self) -> &'static str {
        "listener"
    }

    fn query(&self, _: &Layout) -> Option<Offer> {
        Some(Offer { priority: 0, module: Box::new(Self) })
    }
}

impl Module for Listener {
    fn enable(&mut self) -> &[component::Collective] {
        &[]
    }

    fn choose(
        &self,
        call: &component::Call<'_>,
        below: Below<'_>,
    ) -> Option<&'static component::Algorithm> {
        below.choose(call)
    }

    fn on_fault(&self, fault: Fault) {
        HEARD.lock().unwrap().extend((!matches!(fault, Fault::Failed(_))).then_some(fault));
    }
}

#[test]
fn survivors_and_their_modules_hear_of_a_death() {
    let launch = Launch::new(3).timeout(Duration::from_secs(60)).env("FLINT_FAULT_TOLERANCE", "1");
    launch.setup(|| component::register(&Listener)).run(|world| {
        if world.rank() == 1 {
            std::process::exit(3);
        }
        // The wait gives the buffer back, so the receive cannot stay pending as it does in C.
        let wildcard = world.start(call::receive(vec![0u8; 8], Any, 0))?;
        assert_fails(wildcard.wait(), ErrorClass::ProcFailed, "rank 1 of the job has died");
        assert_fails(world.barrier(), ErrorClass::ProcFailed, "rank 1 of the job has died");
        assert_eq!(world.failed().translate(0, &world.group()), Some(1));

        let flags = !(1 << world.rank());
        assert_eq!(world.agree(flags), Agreement { flags: !5, has_new_failures: true });
        assert_eq!(world.acknowledge_failed().size(), 1);
        assert_eq!(world.agree(flags), Agreement { flags: !5, has_new_failures: false });
        world.revoke();
        assert!(world.is_revoked());
        assert_eq!(*HEARD.lock().unwrap(), [Fault::Died(1), Fault::Revoked]);
        assert_eq!(world.shrink()?.all_reduce_value(world.rank(), Sum)?, 2);
        flintmpi::Result::Ok(())
    });
}
