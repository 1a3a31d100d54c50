//! Categories: the first holds the others, and each variable and event is in one of those.
#![forbid(unsafe_code)]

use flint_core::tools::VARIABLES;
use flint_core::{Result, settings};

use super::catalogue::EVENTS;
use super::{Tools, entry, set_count, set_index};
use crate::abi::Abi;
use crate::args::{Maybe, Out, Slice, Text};

/// Each one's name and description.
const CATEGORIES: &[(&str, &str)] = &[
    ("flint", "all that Flint offers to tools"),
    ("settings", "the FLINT_ variables"),
    ("matching", "the queues of receives and of messages"),
    ("transports", "what has been sent, by the way that it went"),
    ("resources", "requests, collectives, lanes and communicators"),
    ("errors", "calls that fail"),
];

/// The indices of a category's members, among things whose categories are these.
fn members<A: Abi>(index: i32, all: impl Iterator<Item = &'static str>) -> Result<Vec<i32>> {
    let (name, _) = entry::<A, _>(CATEGORIES, index)?;
    Ok((0..).zip(all).filter(|(_, category)| category == name).map(|(index, _)| index).collect())
}

fn controls<A: Abi>(index: i32) -> Result<Vec<i32>> {
    members::<A>(index, settings::TABLE.iter().map(|_| "settings"))
}

fn variables<A: Abi>(index: i32) -> Result<Vec<i32>> {
    members::<A>(index, VARIABLES.iter().map(|variable| variable.category))
}

fn events<A: Abi>(index: i32) -> Result<Vec<i32>> {
    members::<A>(index, EVENTS.iter().map(|event| event.category))
}

fn children<A: Abi>(index: i32) -> Result<Vec<i32>> {
    members::<A>(index, (0..CATEGORIES.len()).map(|it| if it == 0 { "" } else { "flint" }))
}

fn fill(room: Slice<i32>, indices: Result<Vec<i32>>) -> Result<()> {
    (0..room.len()).zip(indices?).for_each(|(at, index)| room.set(at, index));
    Ok(())
}

/// They never change.
pub fn t_category_changed<A: Abi>(update_number: Out<i32>) -> Result<()> {
    drop(Tools::lock::<A>()?);
    update_number.set(0)
}

pub fn t_category_get_num<A: Abi>(count: Out<i32>) -> Result<()> {
    set_count::<A, _>(CATEGORIES, count)
}

pub fn t_category_get_index<A: Abi>(name: Text, index: Out<i32>) -> Result<()> {
    set_index::<A>(CATEGORIES.iter().map(|category| Some(category.0)), name, index)
}

pub fn t_category_get_info<A: Abi>(
    index: i32,
    name: Maybe<u8>,
    name_len: Maybe<i32>,
    description: Maybe<u8>,
    description_len: Maybe<i32>,
    num_cvars: Maybe<i32>,
    num_pvars: Maybe<i32>,
    num_categories: Maybe<i32>,
) -> Result<()> {
    let category = entry::<A, _>(CATEGORIES, index)?;
    num_cvars.set(controls::<A>(index)?.len() as i32);
    num_pvars.set(variables::<A>(index)?.len() as i32);
    num_categories.set(children::<A>(index)?.len() as i32);
    name.set_text(category.0, &name_len)?;
    description.set_text(category.1, &description_len)
}

pub fn t_category_get_num_events<A: Abi>(index: i32, count: Out<i32>) -> Result<()> {
    count.set(events::<A>(index)?.len() as i32)
}

pub fn t_category_get_cvars<A: Abi>(index: i32, room: Slice<i32>) -> Result<()> {
    fill(room, controls::<A>(index))
}

pub fn t_category_get_pvars<A: Abi>(index: i32, room: Slice<i32>) -> Result<()> {
    fill(room, variables::<A>(index))
}

pub fn t_category_get_events<A: Abi>(index: i32, room: Slice<i32>) -> Result<()> {
    fill(room, events::<A>(index))
}

pub fn t_category_get_categories<A: Abi>(index: i32, room: Slice<i32>) -> Result<()> {
    fill(room, children::<A>(index))
}
