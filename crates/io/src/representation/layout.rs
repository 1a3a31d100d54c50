//! A datatype as it lies in a file of another representation.
//!
//! Its recipe is followed again, with each basic type replaced by as many bytes as it takes there.
//! So displacements in items scale, those in bytes stay, and nothing is aligned.

use std::collections::HashMap;

use flint_core::Result;
use flint_datatype::{Datatype, Form, Predefined, Recipe};

use super::Representation;
use crate::failure::of_datatype;

/// Recipes nest without limit and share their parts, so this keeps its own stack and notes.
pub fn translate(representation: &Representation, datatype: &Datatype) -> Result<Datatype> {
    let key = |datatype: &Datatype| std::ptr::from_ref(datatype.recipe());
    let (mut done, mut wanted) = (HashMap::<_, Datatype>::new(), vec![datatype]);
    while let Some(&next) = wanted.last() {
        let waiting = wanted.len();
        wanted.extend(next.recipe().types().iter().filter(|part| !done.contains_key(&key(part))));
        if wanted.len() > waiting {
            continue;
        }
        wanted.pop();
        if done.contains_key(&key(next)) {
            continue;
        }
        let translated = match next.recipe() {
            Recipe::Named(Predefined::Lb | Predefined::Ub) => Ok(next.clone()),
            Recipe::Named(_) | Recipe::Fortran(_) => {
                Datatype::predefined(Predefined::Byte).contiguous(representation.size_of(next)?)
            }
            Recipe::Items(item, layout) => done[&key(item)].arranged(layout.clone()),
            Recipe::Struct { lengths, displacements, types } => {
                let types = types.iter().map(|part| done[&key(part)].clone()).collect();
                let (lengths, displacements) = (lengths.clone(), displacements.clone());
                Datatype::new(Recipe::Struct { lengths, displacements, types }, Form::Plain)
            }
        };
        done.insert(key(next), translated.map_err(of_datatype)?);
    }
    Ok(done[&key(datatype)].clone())
}
