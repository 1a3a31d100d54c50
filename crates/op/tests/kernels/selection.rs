//! The setting, and extra components.

use flint_op::Operation::{self, *};
use flint_op::Predefined::{self, *};
use flint_op::{Component, Description, Error, Kernel, Selection, SelectionError};

/// Offers the base's kernel for every operation on one type, whether MPI defines it or not.
struct Extra(Description, Predefined);

impl Component for Extra {
    fn describe(&self) -> Description {
        self.0
    }

    fn offer(&self, _: Operation, kind: Predefined) -> Option<&'static Kernel> {
        assert!(self.0.available);
        let base = Selection::new(&[], "portable").unwrap();
        (kind == self.1).then(|| base.serving(Sum, kind).unwrap().1)
    }
}

const fn extra(name: &'static str, priority: u32, available: bool, kind: Predefined) -> Extra {
    Extra(Description { name, priority, available }, kind)
}

static EXTRAS: [&dyn Component; 3] = [
    &extra("high", 102, true, Wchar),
    &extra("absent", 101, false, Int),
    &extra("low", 100, true, Int),
];

fn enabled(setting: &str) -> Vec<&'static str> {
    let selection = Selection::new(&EXTRAS, setting).unwrap();
    let enabled = selection.candidates().iter().filter(|candidate| candidate.enabled);
    enabled.map(|candidate| candidate.description.name).collect()
}

#[test]
fn a_name_is_a_ceiling_and_a_list_is_exact() {
    let all = enabled("auto");
    assert!(all.starts_with(&["portable"]) && all.ends_with(&["low", "high"]));
    assert_eq!(enabled(""), all);
    assert_eq!(enabled("high"), all);
    assert_eq!(enabled("low"), all[..all.len() - 1]);
    assert_eq!(enabled("portable"), ["portable"]);
    assert_eq!(enabled("high, low"), ["portable", "low", "high"]);
    assert_eq!(enabled("high,"), ["portable", "high"]);
}

#[test]
fn the_highest_offer_serves() {
    let selection = Selection::new(&EXTRAS, "auto").unwrap();
    let server = |operation, kind| selection.serving(operation, kind).map(|(name, _)| name);
    assert_eq!(server(Sum, Int), Ok("low"));
    assert_eq!(server(Sum, Real16), Ok("portable"));
    assert_eq!(server(Sum, Float16), Ok(crate::selections().last().unwrap().0));
    assert_eq!(server(Sum, Wchar), Err(Error::Undefined(Sum, Wchar)));
}

#[test]
fn bad_settings_and_names_say_why() {
    let error = |extras, setting| Selection::new(extras, setting).err().unwrap();
    assert_eq!(
        error(&[], "portable,sse").to_string(),
        "FLINT_REDUCTIONS names \"sse\"; use auto or any of portable, neon, avx2, avx512"
    );
    let foreign = if cfg!(target_arch = "x86_64") { "neon" } else { "avx2" };
    assert_eq!(error(&[], foreign), SelectionError::Unavailable(foreign));
    assert_eq!(error(&EXTRAS, "low,absent"), SelectionError::Unavailable("absent"));
    for name in ["avx2", "auto", "", "a,b"] {
        let component: &dyn Component = Box::leak(Box::new(extra(name, 1, true, Int)));
        assert_eq!(Selection::new(&[component], "").err(), Some(SelectionError::BadName(name)));
    }
}

#[test]
fn find_follows_init() {
    let serves = |setting| {
        let (_, kernel) = Selection::new(&[], setting).unwrap().serving(Sum, Float16).unwrap();
        std::ptr::eq(Kernel::find(Sum, Float16).unwrap(), kernel)
    };
    assert!(serves("auto"));
    flint_op::init(&[], "portable").unwrap();
    assert!(serves("portable"));
    assert!(flint_op::init(&[], "sse").is_err() && serves("portable"));
    flint_op::init(&[], "auto").unwrap();
    assert!(serves("auto"));
}
