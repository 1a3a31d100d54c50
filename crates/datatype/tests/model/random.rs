//! Random types, each with its model.

use flint_datatype::{
    Axis, Datatype, Deal, Distribution, Layout, Order, Predefined, Subarray, Unit,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::map::Model;

pub type Modelled = (Datatype, Model);

pub fn types() -> impl Strategy<Value = Modelled> {
    use Predefined::*;
    let kinds = &[Byte, Short, Int, Long, Wchar, Double, CFloatComplex, Real16, ShortInt, LongInt];
    let basic = prop::sample::select(&kinds[..])
        .prop_map(|kind| (Datatype::predefined(kind).clone(), Model::basic(kind)));
    basic.prop_recursive(4, 16, 3, |inner| {
        let blocks = || prop::collection::vec((0..4usize, -6..12isize), 0..5);
        let strided = (inner.clone(), 0..5usize, 0..4usize, -9..10isize, any::<bool>());
        prop_oneof![
            (inner.clone(), 0..5usize).prop_map(|((item, model), count)| {
                (item.contiguous(count).unwrap(), Model::of_blocks([(count, 0, &model)]))
            }),
            strided.prop_map(|((item, model), count, len, stride, in_bytes)| {
                let (built, unit) = match in_bytes {
                    true => (item.hvector(count, len, stride), 1),
                    false => (item.vector(count, len, stride), model.extent()),
                };
                let blocks = (0..count as isize).map(|i| (len, i * stride * unit, &model));
                (built.unwrap(), Model::of_blocks(blocks))
            }),
            (inner.clone(), blocks(), any::<bool>()).prop_map(|((item, model), list, in_bytes)| {
                let (built, unit) = match in_bytes {
                    true => (item.hindexed(list.clone()), 1),
                    false => (item.indexed(list.clone()), model.extent()),
                };
                let blocks = list.iter().map(|&(len, at)| (len, at * unit, &model));
                (built.unwrap(), Model::of_blocks(blocks))
            }),
            prop::collection::vec((0..3usize, -16..40isize, inner.clone()), 0..4).prop_map(
                |list| {
                    let built = Datatype::structure(list.iter().map(|(n, at, t)| (*n, *at, &t.0)));
                    let model = Model::of_blocks(list.iter().map(|(n, at, t)| (*n, *at, &t.1)));
                    (built.unwrap(), model.padded())
                }
            ),
            (inner.clone(), 0..3usize, prop::collection::vec(-6..12isize, 0..5), any::<bool>())
                .prop_map(|((item, model), length, displacements, in_bytes)| {
                    let (unit, bytes) =
                        if in_bytes { (Unit::Bytes, 1) } else { (Unit::Items, model.extent()) };
                    let model = Model::of_blocks(
                        displacements.iter().map(|at| (length, at * bytes, &model)),
                    );
                    (
                        item.arranged(Layout::IndexedBlock { length, displacements, unit })
                            .unwrap(),
                        model,
                    )
                }),
            subarrays(inner.clone(), 2, 3),
            darrays(inner.clone(), 2, 3),
            (inner, -8..8isize, -12..33isize).prop_map(|((item, model), lower, extent)| {
                (item.resized(lower, extent).unwrap().dup(), model.resized(lower, extent))
            }),
        ]
    })
}

fn orders() -> impl Strategy<Value = Order> {
    prop::sample::select(&[Order::C, Order::Fortran][..])
}

pub fn subarrays(
    items: impl Strategy<Value = Modelled>,
    dimensions: usize,
    size: usize,
) -> impl Strategy<Value = Modelled> {
    let axes = prop::collection::vec((1..=size, any::<[Index; 2]>()), 1..=dimensions);
    (items, axes, orders()).prop_map(|((item, model), axes, order)| {
        let axes = axes.iter().map(|&(size, [a, b])| {
            let subsize = a.index(size + 1);
            (size, subsize, b.index(size - subsize + 1))
        });
        let (sizes, subsizes, starts): (Vec<_>, Vec<_>, Vec<_>) = axes.collect();
        let has =
            |axis: usize, index| (starts[axis]..starts[axis] + subsizes[axis]).contains(&index);
        let model = model.of_array(&sizes, order, has);
        (
            item.arranged(Layout::Subarray(Subarray { sizes, subsizes, starts, order })).unwrap(),
            model,
        )
    })
}

pub fn darrays(
    items: impl Strategy<Value = Modelled>,
    dimensions: usize,
    size: usize,
) -> impl Strategy<Value = Modelled> {
    let deals = prop::sample::select(&[Deal::Whole, Deal::Block, Deal::Cyclic][..]);
    let axis = (1..=size, deals, prop::option::of(1..5isize), 1..4usize);
    let axis = axis.prop_map(|(size, deal, block, processes)| match deal {
        Deal::Whole => Axis { size, deal, block, processes: 1 },
        Deal::Block => {
            let block = block.map(|more| size.div_ceil(processes) as isize + more - 1);
            Axis { size, deal, block, processes }
        }
        Deal::Cyclic => Axis { size, deal, block, processes },
    });
    let axes = prop::collection::vec(axis, 1..=dimensions);
    (items, axes, orders(), any::<Index>()).prop_map(|((item, model), axes, order, rank)| {
        let grid = |axes: &[Axis]| axes.iter().map(|axis| axis.processes).product::<usize>();
        let (processes, rank) = (grid(&axes), rank.index(grid(&axes)));
        let has = |dimension: usize, index: usize| {
            let axis = axes[dimension];
            let block = match (axis.deal, axis.block) {
                (Deal::Whole, _) => axis.size,
                (_, Some(block)) => block as usize,
                (Deal::Block, None) => axis.size.div_ceil(axis.processes),
                (Deal::Cyclic, None) => 1,
            };
            index / block % axis.processes == rank / grid(&axes[dimension + 1..]) % axis.processes
        };
        let model = model.of_array(&Vec::from_iter(axes.iter().map(|axis| axis.size)), order, has);
        (
            item.arranged(Layout::Darray(Distribution { processes, rank, axes, order })).unwrap(),
            model,
        )
    })
}
