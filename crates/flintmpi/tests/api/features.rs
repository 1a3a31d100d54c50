//! The optional features.

use flintmpi::ErrorClass;
use flintmpi::op::{Max, Product, Sum};
use half::{bf16, f16};
use ndarray::{Array2, array, s};
use num_complex::Complex64;

use crate::{assert_fails, launch};

#[test]
fn halves_and_complex_numbers_reduce() {
    launch(2, |world| {
        let mine = world.rank() as f32 + 0.5;
        assert_eq!(world.all_reduce_value(f16::from_f32(mine), Sum)?.to_f32(), 2.0);
        assert_eq!(world.all_reduce_value(bf16::from_f32(-mine), Max)?.to_f32(), -0.5);
        assert_eq!(
            world.all_reduce_value(Complex64::new(1.0, 2.0), Product)?,
            Complex64::new(-3.0, 4.0)
        );
        Ok(())
    });
}

#[test]
fn arrays_travel_in_logical_order_whatever_their_strides() {
    launch(1, |world| {
        let matrix = array![[1, 2, 3], [4, 5, 6]];
        let sent = |view| world.send(view, 0, 0).and_then(|()| world.receive_vec::<i32>(0, 0));
        assert_eq!(sent(matrix.view())?.0, [1, 2, 3, 4, 5, 6]);
        assert_eq!(sent(matrix.t())?.0, [1, 4, 2, 5, 3, 6]);
        assert_eq!(sent(matrix.slice(s![..;-1, ..;-2]))?.0, [6, 4, 3, 1]);
        assert_eq!(sent(matrix.slice(s![.., 1..1]))?.0, []);
        let column = matrix.column(1);
        assert_eq!(sent(column.broadcast((2, 2)).unwrap())?.0, [2, 5, 2, 5]);
        assert_fails(
            sent(column.broadcast((1 << 61, 2)).unwrap()),
            ErrorClass::Buffer,
            "too large",
        );

        let mut room = Array2::zeros((3, 3));
        world.all_reduce(&matrix, room.slice_mut(s![..;-1, 1..]).reversed_axes(), Sum)?;
        assert_eq!(room, array![[0, 3, 6], [0, 2, 5], [0, 1, 4]]);

        let mut flags = Array2::from_elem((2, 2), true);
        world.send(&[1_u8, 9], 0, 0)?;
        assert_fails(world.receive(flags.slice_mut(s![..;-1, 0]), 0, 0), ErrorClass::Type, "bool");
        assert_eq!(flags, array![[false, true], [true, true]]);
        Ok(())
    });
}

#[test]
fn serialized_values_of_another_type_are_errors() {
    launch(1, |world| {
        world.send_serialized(&("name", 7_u8), 0, 0)?;
        assert_fails(
            world.receive_serialized::<String>(0, 0),
            ErrorClass::Type,
            "1 bytes are left",
        );
        world.send_serialized(&u64::MAX, 0, 0)?;
        assert_fails(world.receive_serialized::<Vec<String>>(0, 0), ErrorClass::Type, "same type");
        world.send(&[2_u8, 0xFF, 0xFF], 0, 0)?;
        assert_fails(world.receive_serialized::<String>(0, 0), ErrorClass::Type, "utf-8");
        Ok(())
    });
}
