//! Random views against a naive model, which lists the offset of every byte.

use std::fs;

use flint_datatype::{Datatype, Predefined};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Memory, Mode, Permission, Representation};

/// A datatype with its bytes in order.
#[derive(Clone, Debug)]
struct Model {
    datatype: Datatype,
    bytes: Vec<isize>,
}

impl Model {
    fn of(datatype: Datatype, item: &Self, starts: impl IntoIterator<Item = isize>) -> Self {
        let bytes =
            starts.into_iter().flat_map(|start| item.bytes.iter().map(move |at| start + at));
        Self { datatype, bytes: bytes.collect() }
    }

    fn tiled(&self, origin: isize) -> impl Iterator<Item = usize> {
        let starts = (0..).map(move |tile| origin + tile * self.datatype.extent());
        starts.flat_map(|start| self.bytes.iter().map(move |at| (start + at) as usize))
    }
}

/// Gaps below, around and above the size at which clusters end.
fn gap() -> impl Strategy<Value = isize> {
    prop_oneof![3 => Just(0isize), 12 => 1..20isize, 1 => 4000..4200isize]
}

fn ascending() -> impl Strategy<Value = Model> {
    let byte = Datatype::predefined(Predefined::Byte);
    let run = prop_oneof![10 => 1..12isize, 1 => 4090..4100isize];
    let run = run.prop_map(|len| Model {
        datatype: byte.contiguous(len as usize).unwrap(),
        bytes: (0..len).collect(),
    });
    run.prop_recursive(3, 8, 3, |item| {
        let vector = (item.clone(), 1..24isize, gap()).prop_map(|(item, count, gap)| {
            let count = count.min(1 + 20_000 / item.datatype.extent());
            let stride = item.datatype.extent() + gap;
            let datatype = item.datatype.hvector(count as usize, 1, stride).unwrap();
            Model::of(datatype, &item, (0..count).map(|index| index * stride))
        });
        let resized = (item.clone(), gap()).prop_map(|(item, gap)| {
            let extent = item.datatype.lower_bound() + item.datatype.extent() + gap;
            Model { datatype: item.datatype.resized(0, extent).unwrap(), ..item }
        });
        let structure =
            prop::collection::vec((item, 0..3isize, gap()), 1..4).prop_map(|mut parts| {
                let (mut fields, mut bytes, mut at) = (Vec::new(), Vec::new(), 0);
                parts[0].1 += 1;
                for (item, count, gap) in &parts {
                    let extent = item.datatype.extent();
                    let starts = (0..*count).map(|index| at + gap + index * extent);
                    bytes.extend(Model::of(item.datatype.clone(), item, starts).bytes);
                    fields.push((*count as usize, at + gap, &item.datatype));
                    at += gap + count * extent + item.datatype.lower_bound();
                }
                let datatype = Datatype::structure(fields).unwrap().resized(0, at).unwrap();
                Model { datatype, bytes }
            });
        prop_oneof![vector, resized, structure]
    })
}

/// Also views that may only be read, whose blocks or tiles overlap.
fn any_view() -> impl Strategy<Value = (Model, bool)> {
    let overlapping = (1..9isize, 0..9isize, 2..40isize).prop_map(|(len, stride, count)| {
        let datatype = Datatype::predefined(Predefined::Byte).contiguous(len as usize).unwrap();
        let item = Model { datatype, bytes: (0..len).collect() };
        let datatype = item.datatype.hvector(count as usize, 1, stride).unwrap();
        (Model::of(datatype, &item, (0..count).map(|index| index * stride)), stride >= len)
    });
    prop_oneof![6 => ascending().prop_map(|model| (model, true)), 1 => overlapping]
}

fn view_of(model: &Model, displacement: u64, may_write: bool) -> Result<View> {
    let byte = Datatype::predefined(Predefined::Byte);
    View::new(displacement, byte, &model.datatype, Representation::Native, may_write)
}

#[allow(unsafe_code, reason = "it makes the application's memory")]
fn with_stream<T>(room: &mut [u8], spacing: usize, work: impl FnOnce(Stream<'_>) -> T) -> T {
    let datatype = Datatype::predefined(Predefined::Byte).resized(0, spacing as isize).unwrap();
    // SAFETY: the items lie in `room`, which is borrowed until the work ends.
    let memory = unsafe { Memory::new(room.as_mut_ptr(), room.len() / spacing, &datatype) };
    work(memory.unwrap().stream())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn views_select_the_bytes_of_the_model(
        (model, is_disjoint) in any_view(),
        (displacement, start, len) in (0..5000u64, 0..3000usize, 1..9000usize),
        (filled, spacing) in (0.0..1.5f64, 1..3usize),
    ) {
        prop_assert_eq!(view_of(&model, displacement, true).is_ok(), is_disjoint);
        let view = view_of(&model, displacement, false).unwrap();
        let offsets = model.tiled(displacement as isize).skip(start).take(len);
        let first = model.tiled(displacement as isize).nth(start).unwrap();
        let offsets = Vec::from_iter(offsets.take_while(|&at| at < first + 300_000));
        prop_assume!(first < 1 << 20);
        let (range, last) = (start..start + offsets.len(), *offsets.iter().max().unwrap());
        prop_assert_eq!(view.locate(start as u64, offsets.len()).unwrap(), range.clone());
        prop_assert_eq!(view.offset_of(start), first as u64);
        prop_assert!(!view.ascends(&range) || offsets.is_sorted_by(|a, b| a < b));

        let size = first + ((last - first) as f64 * filled) as usize;
        let mut content = Vec::from_iter((0..size).map(|at| (at % 251) as u8));
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, &content).unwrap();
        let mode = Mode { permission: Permission::ReadWrite, ..Mode::default() };
        let storage = Storage::open(file.path(), mode).unwrap();

        let mut room = vec![255; offsets.len() * spacing];
        let mut expected = room.clone();
        let there = offsets.iter().take_while(|&&at| at < size).count();
        (0..there).for_each(|index| expected[index * spacing] = content[offsets[index]]);
        let count = with_stream(&mut room, spacing, |stream| read(&storage, &view, start, stream));
        prop_assert_eq!(count.unwrap(), there);
        prop_assert!(room == expected);

        if is_disjoint {
            prop_assert!(view.ascends(&range));
            prop_assert_eq!(view.span(&range), first as u64..last as u64 + 1);
            prop_assert_eq!(view.first_from(size as u64, range), start + there);
            room.iter_mut().zip(7usize..).for_each(|(byte, index)| *byte = (index % 253) as u8);
            content.resize(size.max(last + 1), 0);
            offsets.iter().zip(room.iter().step_by(spacing)).for_each(|(&at, &it)| content[at] = it);
            with_stream(&mut room, spacing, |stream| write(&storage, &view, start, stream)).unwrap();
            prop_assert!(fs::read(&file).unwrap() == content);
        }
    }
}

#[test]
fn a_view_of_a_trillion_blocks_costs_nothing() {
    let byte = Datatype::predefined(Predefined::Byte);
    let datatype = byte.vector(1 << 20, 3, 5).unwrap().hvector(1 << 20, 1, 1 << 30).unwrap();
    let view = view_of(&Model { datatype, bytes: Vec::new() }, 7, true).unwrap();
    assert_eq!(view.offset_of_etype((3 << 39) + 4).unwrap(), 7 + (1 << 49) + 6);
    assert_eq!(view.end_of_file(7 + (1 << 49) + 6), (3 << 39) + 4);
    assert!(view.locate(1 << 62, 1).is_err());
}

#[test]
fn illegal_filetypes_are_refused() {
    let int = Datatype::predefined(Predefined::Int);
    for blocks in [[(1, -2), (1, 2)], [(1, 3), (1, 0)], [(3, 0), (1, 1)]] {
        let model = Model { datatype: int.indexed(blocks).unwrap(), bytes: Vec::new() };
        assert!(view_of(&model, 0, true).is_err(), "{blocks:?}");
        assert_eq!(view_of(&model, 0, false).is_ok(), blocks[0].0 == 3, "{blocks:?}");
    }
}
