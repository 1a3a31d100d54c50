//! Synchronisation. Of the assertions, only a lock's `MPI_MODE_NOCHECK` and a fence's
//! `MPI_MODE_NOSUCCEED` change anything.
#![forbid(unsafe_code)]

use flint_core::window::{LockKind, Window};
use flint_core::{self as core, ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Handle, Out, Rank, invalid};
use crate::object::{Group, Win};

/// The assertions, if the call takes them all.
#[inline(always)]
fn among(allowed: i32, assert: i32) -> Result<i32> {
    if assert & !allowed == 0 {
        return Ok(assert);
    }
    Err(invalid(
        ErrorClass::Assert,
        "assert",
        assert,
        "which has bits that this call does not take",
    ))
}

#[inline(always)]
fn target<'call, A: Abi>(rank: i32, win: Handle<A, Win>) -> Result<(&'call Window, core::Rank)> {
    let win = win.get()?;
    Ok((win, Rank::<A>::new("rank", rank).in_window(win)?))
}

pub fn win_fence<A: Abi>(assert: i32, win: Handle<A, Win>) -> Result<()> {
    let allowed = A::MODE_NOSTORE | A::MODE_NOPUT | A::MODE_NOPRECEDE | A::MODE_NOSUCCEED;
    win.get()?.fence(among(allowed, assert)? & A::MODE_NOSUCCEED == 0)
}

pub fn win_post<A: Abi>(group: Handle<A, Group>, assert: i32, win: Handle<A, Win>) -> Result<()> {
    among(A::MODE_NOCHECK | A::MODE_NOSTORE | A::MODE_NOPUT, assert)?;
    win.get()?.post(group.get()?)
}

pub fn win_start<A: Abi>(group: Handle<A, Group>, assert: i32, win: Handle<A, Win>) -> Result<()> {
    among(A::MODE_NOCHECK, assert)?;
    win.get()?.start(group.get()?)
}

pub fn win_complete<A: Abi>(win: Handle<A, Win>) -> Result<()> {
    win.get()?.complete()
}

pub fn win_wait<A: Abi>(win: Handle<A, Win>) -> Result<()> {
    win.get()?.wait()
}

pub fn win_test<A: Abi>(win: Handle<A, Win>, flag: Out<i32>) -> Result<()> {
    flag.set(win.get()?.test()?)
}

#[inline(always)]
pub fn win_lock<A: Abi>(lock_type: i32, rank: i32, assert: i32, win: Handle<A, Win>) -> Result<()> {
    let (win, rank) = target(rank, win)?;
    let kind = match lock_type {
        _ if lock_type == A::LOCK_SHARED => LockKind::Shared,
        _ if lock_type == A::LOCK_EXCLUSIVE => LockKind::Exclusive,
        _ => {
            let complaint = "not MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE";
            return Err(invalid(ErrorClass::Locktype, "lock_type", lock_type, complaint));
        }
    };
    win.lock(rank, (among(A::MODE_NOCHECK, assert)? == 0).then_some(kind))
}

#[inline(always)]
pub fn win_unlock<A: Abi>(rank: i32, win: Handle<A, Win>) -> Result<()> {
    let (win, rank) = target(rank, win)?;
    win.unlock(rank)
}

pub fn win_lock_all<A: Abi>(assert: i32, win: Handle<A, Win>) -> Result<()> {
    win.get()?.lock_all(among(A::MODE_NOCHECK, assert)? != 0)
}

pub fn win_unlock_all<A: Abi>(win: Handle<A, Win>) -> Result<()> {
    win.get()?.unlock_all()
}

#[inline(always)]
pub fn win_flush<A: Abi>(rank: i32, win: Handle<A, Win>) -> Result<()> {
    let (win, rank) = target(rank, win)?;
    win.flush(rank)
}

#[inline(always)]
pub fn win_flush_local<A: Abi>(rank: i32, win: Handle<A, Win>) -> Result<()> {
    let (win, rank) = target(rank, win)?;
    win.flush_local(rank)
}

pub fn win_flush_all<A: Abi>(win: Handle<A, Win>) -> Result<()> {
    win.get()?.flush_all()
}

pub fn win_flush_local_all<A: Abi>(win: Handle<A, Win>) -> Result<()> {
    win.get()?.flush_local_all()
}

pub fn win_sync<A: Abi>(win: Handle<A, Win>) -> Result<()> {
    win.get().map(|win| win.sync())
}
