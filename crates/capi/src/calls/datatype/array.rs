//! Parts of multidimensional arrays.
#![forbid(unsafe_code)]

use flint_core::{ErrorClass, Result};
use flint_datatype::{Axis, Deal, Distribution, Layout, Order, Subarray};

use super::{arrange, not_negative};
use crate::abi::Abi;
use crate::args::{Handle, Length, OutHandle, Slice, invalid};
use crate::object::Datatype;

pub(crate) fn encode_order<A: Abi>(order: Order) -> i32 {
    match order {
        Order::C => A::ORDER_C,
        Order::Fortran => A::ORDER_FORTRAN,
    }
}

pub(crate) fn encode_deal<A: Abi>(deal: Deal) -> i32 {
    match deal {
        Deal::Whole => A::DISTRIBUTE_NONE,
        Deal::Block => A::DISTRIBUTE_BLOCK,
        Deal::Cyclic => A::DISTRIBUTE_CYCLIC,
    }
}

fn decode_order<A: Abi>(code: i32) -> Result<Order> {
    let order = [Order::C, Order::Fortran].into_iter().find(|&it| encode_order::<A>(it) == code);
    let complaint = "but must be MPI_ORDER_C or MPI_ORDER_FORTRAN";
    order.ok_or_else(|| invalid(ErrorClass::Arg, "order", code, complaint))
}

fn decode_deal<A: Abi>(index: usize, code: i32) -> Result<Deal> {
    let mut deals = [Deal::Whole, Deal::Block, Deal::Cyclic].into_iter();
    deals.find(|&deal| encode_deal::<A>(deal) == code).ok_or_else(|| {
        let complaint = "but must be MPI_DISTRIBUTE_NONE, _BLOCK or _CYCLIC";
        invalid(ErrorClass::Arg, format_args!("array_of_distribs[{index}]"), code, complaint)
    })
}

pub fn type_create_subarray<A: Abi>(
    sizes: Vec<i64>,
    subsizes: Vec<i64>,
    starts: Vec<i64>,
    order: i32,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    let subarray = Subarray {
        sizes: not_negative("array_of_sizes", sizes)?,
        subsizes: not_negative("array_of_subsizes", subsizes)?,
        starts: not_negative("array_of_starts", starts)?,
        order: decode_order::<A>(order)?,
    };
    arrange(Layout::Subarray(subarray), old, new, is_large)
}

#[allow(clippy::too_many_arguments, reason = "MPI's")]
pub fn type_create_darray<A: Abi>(
    size: i32,
    rank: i32,
    sizes: Vec<i64>,
    deals: Slice<i32>,
    blocks: Slice<i32>,
    grid: Slice<i32>,
    order: i32,
    old: Handle<A, Datatype>,
    new: OutHandle<A, Datatype>,
    is_large: bool,
) -> Result<()> {
    let sizes = not_negative("array_of_gsizes", sizes)?;
    let grid = not_negative(grid.name, grid.iter().map(i64::from).collect())?;
    let axis = |index: usize| {
        let block = Some(blocks.get(index)).filter(|&block| block != A::DISTRIBUTE_DFLT_DARG);
        Ok(Axis {
            size: sizes[index],
            deal: decode_deal::<A>(index, deals.get(index))?,
            block: block.map(|block| block as isize),
            processes: grid[index],
        })
    };
    let distribution = Distribution {
        processes: Length::new("size", size).get()?,
        rank: Length::new("rank", rank).get()?,
        axes: (0..sizes.len()).map(axis).collect::<Result<_>>()?,
        order: decode_order::<A>(order)?,
    };
    arrange(Layout::Darray(distribution), old, new, is_large)
}
