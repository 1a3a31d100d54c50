//! Puts, gets and accumulates: their checks, and the choice of a way.

use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::Relaxed;

use flint_datatype::{Datatype, Predefined};
use flint_op::Operation;

use super::area::{Area, Mapped, filled};
use super::exchange::Access;
use super::update::{LONGEST_SWAP, Rule, Update, can_swap};
use super::{Member, Window, out_of_order};
use crate::{Buffer, Error, ErrorClass, Rank, Request, Result};

/// What an access selects in a window.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// The member, or [`Rank::NULL`].
    pub rank: Rank,
    /// Where the items start, in that member's units.
    pub displacement: isize,
    /// How many there are.
    pub count: usize,
    /// What an item is.
    pub datatype: &'a Datatype,
}

impl Member {
    /// The area here, if this member is reached directly. The caller has checked its bounds.
    #[inline(always)]
    pub(super) fn map<'a>(&self, area: Area<'a>) -> Option<Mapped<'a>> {
        // SAFETY: the area lies within the part, which is mapped while the window lives.
        self.is_direct.then(|| unsafe { area.at(self.part.address) })
    }
}

impl Window {
    /// Copies `origin` to the start of the target. Like the other accesses it needs an epoch, and
    /// its buffers are in use until a synchronisation or a [`request`](Self::request) says otherwise.
    #[inline(always)]
    pub fn put(&self, origin: Buffer, to: Target<'_>) -> Result<()> {
        let Some((member, area)) = self.aim(to)? else { return Ok(()) };
        require_room(("origin", origin.bytes()), ("target", area.bytes))?;
        match member.map(area).filter(|_| !origin.is_on_device()) {
            _ if origin.bytes() == 0 => {}
            Some(target) => target.store(&origin),
            None => return self.access_slowly(to.rank, area, Access::Put(origin)),
        }
        Ok(())
    }

    /// Copies the target to the start of `origin`.
    #[inline(always)]
    pub fn get(&self, origin: Buffer, from: Target<'_>) -> Result<()> {
        let Some((member, area)) = self.aim(from)? else { return Ok(()) };
        require_room(("target", area.bytes), ("origin", origin.bytes()))?;
        match member.map(area).filter(|_| !origin.is_on_device()) {
            _ if area.bytes == 0 => {}
            Some(target) => target.load(&origin),
            None => return self.access_slowly(from.rank, area, Access::Get(origin)),
        }
        Ok(())
    }

    /// Sets each element of the target to itself combined with that of `origin`, and gives `result`
    /// what it was. [`Operation::NoOp`] ignores `origin`.
    #[inline(always)]
    pub fn accumulate(
        &self,
        operation: Operation,
        origin: Buffer,
        result: Option<Buffer>,
        at: Target<'_>,
    ) -> Result<()> {
        let Some((member, area)) = self.aim(at)? else { return Ok(()) };
        let origin = (operation != Operation::NoOp).then_some(origin);
        let len = origin.as_ref().map_or(area.bytes, Buffer::bytes);
        require_room(("origin", len), ("target", area.bytes))?;
        if let Some(result) = &result {
            require_room(("target", area.bytes), ("result", result.bytes()))?;
        }
        if area.bytes == 0 {
            return Ok(());
        }
        let update = Update::new(operation, element_of(operation, at.datatype)?)?;
        let is_on_device = |it: &Option<Buffer>| it.as_ref().is_some_and(Buffer::is_on_device);
        match member.map(area) {
            Some(target)
                if len == area.bytes && !is_on_device(&origin) && !is_on_device(&result) =>
            {
                let (origin, result) = (origin.as_ref(), result.as_ref());
                self.rule(member).apply_buffers(update, (target, len), origin, result);
                Ok(())
            }
            _ => self.accumulate_slowly(at.rank, area, update, origin, result),
        }
    }

    /// An origin that is shorter than its target updates the start, and all of it is fetched.
    #[inline(never)]
    fn accumulate_slowly(
        &self,
        rank: Rank,
        area: Area<'_>,
        update: Update,
        origin: Option<Buffer>,
        mut result: Option<Buffer>,
    ) -> Result<()> {
        let len = origin.as_ref().map_or(area.bytes, Buffer::bytes);
        if len < area.bytes {
            if update.fitting(len) != len {
                let message =
                    format!("the origin's {len} bytes end inside an {}", update.element.name());
                return Err(Error::new(ErrorClass::Type, message));
            }
            if let Some(whole) = &result {
                let fetch = Update::new(Operation::NoOp, update.element)?;
                self.access_slowly(rank, area, Access::Update(fetch, None, Some(whole.clone())))?;
            }
            result.take_if(|_| len == 0);
        }
        if len == 0 {
            return Ok(());
        }
        self.access_slowly(rank, area, Access::Update(update, origin, result))
    }

    /// Replaces the one element of the target with `new` if it equals `expected`, and gives `result`
    /// what it was. The three buffers hold one element each.
    #[inline(always)]
    pub fn compare_and_swap(
        &self,
        [new, expected, result]: [Buffer; 3],
        at: Target<'_>,
    ) -> Result<()> {
        let Some(element) =
            at.datatype.element().filter(|&it| can_swap(it) && it.size() == at.datatype.size())
        else {
            return Err(Error::new(
                ErrorClass::Type,
                "datatype is not an integer, logical or byte type",
            ));
        };
        let Some((member, area)) = self.aim(Target { count: 1, ..at })? else { return Ok(()) };
        match member.map(area) {
            Some(target) if ![&new, &expected, &result].into_iter().any(Buffer::is_on_device) => {
                self.swap_directly(member, target, [&new, &expected, &result]);
                Ok(())
            }
            _ => self.access_slowly(at.rank, area, Access::Swap(element, [new, expected, result])),
        }
    }

    #[inline(always)]
    fn swap_directly(
        &self,
        member: &Member,
        target: Mapped<'_>,
        [new, expected, result]: [&Buffer; 3],
    ) {
        let [first, second, old] = &mut [[MaybeUninit::uninit(); LONGEST_SWAP]; 3];
        let size = new.bytes();
        let new = filled(&mut first[..size], |room| new.read(0, room));
        let expected = filled(&mut second[..size], |room| expected.read(0, room));
        let rule = self.rule(member);
        result.write(0, filled(&mut old[..size], |old| rule.swap(target, new, expected, old)));
    }

    /// A request that is complete when the buffers of all earlier accesses to `rank` are free.
    #[inline]
    pub fn request(&self, rank: Rank) -> Result<Request> {
        if rank != Rank::NULL
            && !self.member(rank)?.is_direct
            && let Some(request) = self.with_route(rank.0 as u32, |route| route.request())?
        {
            return Ok(request);
        }
        let mut state = self.site.comm.lane.lock();
        state.slots.reserve(1)?;
        Ok(state.request_if_sent(|_| true).expect("a slot is at hand"))
    }

    /// Checks the rank, the epoch and the bounds. Nothing is there for [`Rank::NULL`].
    #[inline(always)]
    fn aim<'a>(&self, target: Target<'a>) -> Result<Option<(&Member, Area<'a>)>> {
        let Target { rank, displacement, count, datatype } = target;
        let Some(member) = self.members.get(rank.0 as u32 as usize) else {
            return if rank == Rank::NULL { Ok(None) } else { Err(self.no_such_rank(rank)) };
        };
        if self.epoch.load(Relaxed) | member.epoch.load(Relaxed) == 0 {
            return Err(no_epoch(rank));
        }
        let offset = displacement.checked_mul(member.part.unit as isize);
        match offset.and_then(|offset| Area::of(offset, count, datatype)) {
            Some(area) if area.bytes == 0 || area.lies_within(member.part.size) => {
                Ok(Some((member, area)))
            }
            _ => Err(self.outside(rank, displacement, count, datatype)),
        }
    }

    #[inline(always)]
    pub(super) fn rule(&self, member: &Member) -> Rule<'_> {
        let seat = member.seat.expect("a direct target is near");
        Rule { lock: &self.site.controls.at(seat).updates, size: member.part.size }
    }

    /// An access that has passed its checks, and moves some bytes.
    #[inline(never)]
    fn access_slowly(&self, rank: Rank, area: Area<'_>, mut access: Access) -> Result<()> {
        if access.buffers().any(|(buffer, _)| buffer.is_on_device()) {
            return self.access_through_images(rank, area, access);
        }
        let member = self.member(rank)?;
        match member.map(area) {
            Some(target) => self.access_directly(member, (target, area.bytes), &access),
            None if self.site.attached.is_some() && self.access_attached(rank, area, &access) => {}
            None => return self.send(rank.0 as u32, area, access),
        }
        Ok(())
    }

    /// Does an access to a dynamic window if its memory can be mapped here, and says whether it did.
    fn access_attached(&self, Rank(rank): Rank, area: Area<'_>, access: &Access) -> bool {
        let member = &self.members[rank as usize];
        let (Some(seat), Some(attached)) = (member.seat, &self.site.attached) else { return false };
        let work = |target: Mapped<'_>| self.access_directly(member, (target, area.bytes), access);
        if seat == self.site.controls.own_seat {
            // SAFETY: attached memory is the window's, at its own addresses.
            return attached.holds(area).then(|| work(unsafe { area.at(0) })).is_some();
        }
        let (mut listings, segment) =
            (self.listings.lock(), self.site.comm.lane.runtime.arena.segment());
        if listings.len() <= seat as usize {
            listings.resize_with(seat as usize + 1, Default::default);
        }
        listings[seat as usize].visit((&self.site.controls.at(seat).listing, segment), area, work)
    }

    #[inline(never)]
    fn access_directly(
        &self,
        member: &Member,
        (target, bytes): (Mapped<'_>, usize),
        access: &Access,
    ) {
        match access {
            Access::Put(origin) => target.store(origin),
            Access::Get(origin) => target.load(origin),
            Access::Update(update, origin, result) => {
                let len = origin.as_ref().map_or(bytes, Buffer::bytes);
                self.rule(member).apply_buffers(
                    *update,
                    (target, len),
                    origin.as_ref(),
                    result.as_ref(),
                );
            }
            Access::Swap(_, buffers) => self.swap_directly(member, target, buffers.each_ref()),
        }
    }

    /// Does the access with copies of its device buffers, and waits for it and for the device.
    #[cold]
    fn access_through_images(&self, rank: Rank, area: Area<'_>, mut access: Access) -> Result<()> {
        let mut images = Vec::new();
        // The bytes of a result that the access is sure to write. A dynamic window may refuse it.
        let fetched = match &access {
            _ if self.site.attached.is_some() => 0,
            Access::Update(_, Some(origin), _) => origin.bytes(),
            _ => area.bytes,
        };
        for (buffer, is_written) in access.buffers().filter(|it| it.0.is_on_device()) {
            let mut bytes = crate::room_for::<u8>(buffer.bytes(), "a copy")?;
            // SAFETY: the room is kept below until the access is complete.
            let image = unsafe { Buffer::contiguous(bytes.as_mut_ptr(), buffer.bytes()) };
            if !is_written || buffer.bytes() > fetched {
                buffer.copy_to(&image)?;
            }
            let device = std::mem::replace(buffer, image.clone());
            images.push((bytes, image, is_written.then_some(device)));
        }
        self.access_slowly(rank, area, access)?;
        self.free_buffers(rank.0 as u32)?;
        images
            .iter()
            .try_for_each(|(_, image, device)| device.iter().try_for_each(|it| image.copy_to(it)))
    }

    #[cold]
    #[inline(never)]
    fn outside(
        &self,
        Rank(rank): Rank,
        displacement: isize,
        count: usize,
        datatype: &Datatype,
    ) -> Error {
        let super::Part { size, unit, .. } = self.members[rank as usize].part;
        let bytes = count.saturating_mul(datatype.size());
        let class = if displacement < 0 && datatype.true_lower_bound() <= 0 {
            ErrorClass::Disp
        } else {
            ErrorClass::RmaRange
        };
        let message = format!(
            "target_disp is {displacement}, in units of {unit} bytes, and {bytes} bytes of data from there \
             reach outside the {size} bytes that rank {rank} has in the window"
        );
        Error::new(class, message)
    }
}

/// Replacing and fetching need no one type, and are then atomic for each byte.
#[inline(always)]
fn element_of(operation: Operation, datatype: &Datatype) -> Result<Predefined> {
    match datatype.element() {
        Some(element) => Ok(element),
        None if !operation.commutes() => Ok(Predefined::Byte),
        None => Err(mixed_elements(operation)),
    }
}

#[inline(always)]
fn require_room(from: (&str, usize), to: (&str, usize)) -> Result<()> {
    if from.1 <= to.1 { Ok(()) } else { Err(too_long(from.0, from.1, to.0, to.1)) }
}

#[cold]
#[inline(never)]
fn too_long(from: &str, bytes: usize, to: &str, room: usize) -> Error {
    let message = format!("the {from} has {bytes} bytes of data, and the {to} holds only {room}");
    Error::new(ErrorClass::Truncate, message)
}

#[cold]
#[inline(never)]
fn mixed_elements(operation: Operation) -> Error {
    Error::new(ErrorClass::Op, format!("{} needs elements of a single type", operation.name()))
}

#[cold]
#[inline(never)]
fn no_epoch(Rank(rank): Rank) -> Error {
    out_of_order(format!(
        "target_rank is {rank}, which no fence, start or lock has opened to access"
    ))
}
