//! The type constructors.

use std::sync::{LazyLock, Mutex};

use crate::map::Map;
use crate::shared::Shared;
use crate::{Datatype, Error, Form, Inner, Layout, Predefined, Recipe, Unit};

#[inline(always)]
fn compile(recipe: &Recipe) -> Result<Map, Error> {
    match recipe {
        Recipe::Named(kind) => Map::of(*kind),
        Recipe::Fortran(kind) => Map::of(kind.element()?),
        Recipe::Items(item, layout) => arrange(item, layout),
        Recipe::Struct { lengths, displacements, types } => {
            Map::of_fields(lengths, displacements, types)
        }
    }
}

#[inline(always)]
fn arrange(item: &Datatype, layout: &Layout) -> Result<Map, Error> {
    let bytes_in = |unit| if unit == Unit::Items { item.extent() } else { 1 };
    match *layout {
        Layout::Dup => Map::of_items(item, 1),
        Layout::Resized { lower_bound, extent } => {
            Map::of_items(item, 1)?.resized(lower_bound, extent)
        }
        Layout::Contiguous { count } => Map::of_items(item, count),
        Layout::Vector { count: 0, .. } | Layout::Vector { length: 0, .. } => Ok(Map::empty()),
        Layout::Vector { count: 1, length, .. } => Map::of_items(item, length),
        Layout::Vector { count, length, stride, unit } => {
            let stride = stride.checked_mul(bytes_in(unit)).ok_or(Error::Overflow)?;
            Map::of_items(item, length)?.repeated(count, stride)
        }
        Layout::Indexed { ref lengths, ref displacements, unit } => {
            assert_eq!(lengths.len(), displacements.len());
            let blocks = lengths.iter().copied().zip(displacements.iter().copied());
            Map::of_blocks(item, bytes_in(unit), blocks)
        }
        Layout::IndexedBlock { length, ref displacements, unit } => {
            let blocks = displacements.iter().map(|&at| (length, at));
            Map::of_equal_blocks(item, bytes_in(unit), length, displacements)
                .map_or_else(|| Map::of_blocks(item, bytes_in(unit), blocks), Ok)
        }
        Layout::Subarray(ref subarray) => subarray.map(item),
        Layout::Darray(ref distribution) => distribution.map(item),
    }
}

impl Datatype {
    /// Follows a recipe. The other constructors are short forms of this one.
    ///
    /// # Panics
    /// If lists that must be equally long are not.
    #[inline(always)]
    pub fn new(recipe: Recipe, form: Form) -> Result<Self, Error> {
        let map = compile(&recipe)?;
        let (lower_bound, extent) = map.bounds.span()?;
        let (true_lower_bound, true_extent) = map.bounds.true_span()?;
        let dense_items = match map.program.shape {
            None if map.program.size == 0 || map.program.size as isize == extent => usize::MAX,
            None => 1,
            Some(_) => 0,
        };
        let committed = match &recipe {
            Recipe::Named(_) | Recipe::Fortran(_) => true,
            Recipe::Items(item, Layout::Dup) => item.is_committed(),
            _ => false,
        };
        let height = recipe.types().iter().map(|part| part.0.height.saturating_add(1)).max();
        Ok(Self(Shared::new(|| Inner {
            is_solid: dense_items == usize::MAX && map.program.size > 0 && map.bounds.are_tight(),
            map,
            dense_items,
            lower_bound,
            extent,
            true_lower_bound,
            true_extent,
            committed: committed.into(),
            height: height.unwrap_or(0),
            form,
            recipe,
            name: Mutex::new(None),
        })))
    }

    /// A predefined type, which is always committed.
    #[inline]
    pub fn predefined(kind: Predefined) -> &'static Self {
        static TYPES: LazyLock<[Datatype; Predefined::ALL.len()]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                let recipe = Recipe::Named(Predefined::ALL[index]);
                Datatype(Datatype::new(recipe, Form::Plain).expect("a small, flat type").0.leaked())
            })
        });
        &TYPES[kind as usize]
    }

    /// Items of this type in any layout.
    pub fn arranged(&self, layout: Layout) -> Result<Self, Error> {
        Self::new(Recipe::Items(self.clone(), layout), Form::Plain)
    }

    /// `count` consecutive items.
    pub fn contiguous(&self, count: usize) -> Result<Self, Error> {
        self.arranged(Layout::Contiguous { count })
    }

    /// `count` blocks of `length` items, whose starts are `stride` items apart.
    pub fn vector(&self, count: usize, length: usize, stride: isize) -> Result<Self, Error> {
        self.arranged(Layout::Vector { count, length, stride, unit: Unit::Items })
    }

    /// `count` blocks of `length` items, whose starts are `stride` bytes apart.
    pub fn hvector(&self, count: usize, length: usize, stride: isize) -> Result<Self, Error> {
        self.arranged(Layout::Vector { count, length, stride, unit: Unit::Bytes })
    }

    /// Blocks given as (length, displacement), both in items.
    pub fn indexed(&self, blocks: impl IntoIterator<Item = (usize, isize)>) -> Result<Self, Error> {
        let (lengths, displacements) = blocks.into_iter().unzip();
        self.arranged(Layout::Indexed { lengths, displacements, unit: Unit::Items })
    }

    /// Blocks given as (length in items, displacement in bytes).
    pub fn hindexed(
        &self,
        blocks: impl IntoIterator<Item = (usize, isize)>,
    ) -> Result<Self, Error> {
        let (lengths, displacements) = blocks.into_iter().unzip();
        self.arranged(Layout::Indexed { lengths, displacements, unit: Unit::Bytes })
    }

    /// Fields given as (length in items, displacement in bytes, type).
    pub fn structure<'a>(
        fields: impl IntoIterator<Item = (usize, isize, &'a Self)>,
    ) -> Result<Self, Error> {
        let fields = fields.into_iter().map(|(length, at, item)| (length, at, item.clone()));
        let (lengths, displacements, types) = fields.collect();
        Self::new(Recipe::Struct { lengths, displacements, types }, Form::Plain)
    }

    /// The same data with another lower bound and extent.
    pub fn resized(&self, lower_bound: isize, extent: isize) -> Result<Self, Error> {
        self.arranged(Layout::Resized { lower_bound, extent })
    }

    /// A separate derived type with the same map, committed if this one is.
    pub fn dup(&self) -> Self {
        self.arranged(Layout::Dup).expect("the same map passed the checks")
    }
}
