//! A type map as a plain list.

use flint_datatype::{Order, Predefined};

#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Displacement and type of each element, in order.
    pub entries: Vec<(isize, Predefined)>,
    lower_markers: Vec<isize>,
    upper_markers: Vec<isize>,
    /// Where each struct's padding ends.
    padding_ends: Vec<isize>,
}

impl Model {
    pub fn bytes(&self) -> Vec<isize> {
        self.entries.iter().flat_map(|&(at, kind)| at..at + kind.size() as isize).collect()
    }

    pub fn true_bounds(&self) -> (isize, isize) {
        let bytes = self.bytes();
        (bytes.iter().min().map_or(0, |&at| at), bytes.iter().max().map_or(0, |at| at + 1))
    }

    pub fn bounds(&self) -> (isize, isize) {
        let (first, end) = self.true_bounds();
        let end = self.padding_ends.iter().fold(end, |a, &b| a.max(b));
        let (lower, upper) = (self.lower_markers.iter().min(), self.upper_markers.iter().max());
        (*lower.unwrap_or(&first), *upper.unwrap_or(&end))
    }

    pub fn extent(&self) -> isize {
        self.bounds().1 - self.bounds().0
    }

    pub fn of_blocks<'a>(blocks: impl IntoIterator<Item = (usize, isize, &'a Self)>) -> Self {
        let mut all = Self::default();
        for (len, start, item) in blocks {
            for by in (0..len as isize).map(|i| start + i * item.extent()) {
                all.entries.extend(item.entries.iter().map(|&(at, kind)| (at + by, kind)));
                all.lower_markers.extend(item.lower_markers.iter().map(|at| at + by));
                all.upper_markers.extend(item.upper_markers.iter().map(|at| at + by));
                all.padding_ends.extend(item.padding_ends.iter().map(|at| at + by));
            }
        }
        all
    }

    pub fn padded(mut self) -> Self {
        let align = self.entries.iter().map(|(_, kind)| kind.align()).max();
        if let Some(align) = align.filter(|_| self.upper_markers.is_empty()) {
            let extent = (self.extent() as usize).next_multiple_of(align);
            self.padding_ends.push(self.bounds().0 + extent as isize);
        }
        self
    }

    pub fn basic(kind: Predefined) -> Self {
        let one = |kind| Self { entries: vec![(0, kind)], ..Self::default() };
        let Some((value, index)) = kind.pair() else { return one(kind) };
        let at = value.size().next_multiple_of(index.align()) as isize;
        Self::of_blocks([(1, 0, &one(value)), (1, at, &one(index))]).padded()
    }

    pub fn resized(self, lower: isize, extent: isize) -> Self {
        Self { lower_markers: vec![lower], upper_markers: vec![lower + extent], ..self }
    }

    /// The items of an array whose every index `has(dimension, index)` accepts.
    pub fn of_array(
        &self,
        sizes: &[usize],
        order: Order,
        has: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let (total, extent) = (sizes.iter().product(), self.extent());
        let is_selected = |&place: &usize| {
            (0..sizes.len()).all(|dimension| {
                let faster =
                    if order == Order::C { &sizes[dimension + 1..] } else { &sizes[..dimension] };
                has(dimension, place / faster.iter().product::<usize>() % sizes[dimension])
            })
        };
        let blocks = (0..total).filter(is_selected).map(|place| (1, place as isize * extent, self));
        Self::of_blocks(blocks).resized(0, total as isize * extent)
    }
}
