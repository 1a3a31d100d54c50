//! Views, and the two file pointers. Offsets count etypes of the view.

use std::sync::Arc;

use flint_core::{Error, ErrorClass, Info, Result};
use flint_datatype::Datatype;

use super::{File, Open, not_negative, same};
use crate::Representation;
use crate::view::View;

/// Where a view starts.
#[derive(Clone, Copy, Debug)]
pub enum Displacement {
    /// At this byte of the file.
    Bytes(i64),
    /// At the shared file pointer, as a sequential file requires.
    Current,
}

/// What an offset counts from.
#[derive(Clone, Copy, Debug)]
pub enum Whence {
    /// The start of the view.
    Start,
    /// The pointer.
    Current,
    /// The end of the file.
    End,
}

/// The arguments of [`File::set_view`].
#[allow(missing_docs, reason = "the standard defines them")]
pub struct ViewDescription {
    pub displacement: u64,
    pub etype: Datatype,
    pub filetype: Datatype,
    pub representation: Representation,
}

impl File {
    /// Chooses the bytes that this rank sees, and resets both pointers. Collective.
    pub fn set_view(
        &self,
        displacement: Displacement,
        types: Result<(&Datatype, &Datatype)>,
        representation: &[u8],
        info: &Info,
    ) -> Result<()> {
        let open = &*self.0;
        let view = types.and_then(|(etype, filetype)| {
            let named = Representation::named(representation)?;
            View::new(0, etype, filetype, named, open.mode.may_write())
        });
        open.in_turn(async {
            let pointer = open.shared_pointer.advance_in_order(&open.team, 0).await?;
            let view = view.and_then(|mut view| {
                view.displacement = open.resolve(displacement, pointer)?;
                Ok(view)
            });
            let view = open.set_hints(view, info).await?;
            open.shared_pointer.restart_at(0);
            let mut state = open.state();
            (state.view, state.position) = (view.into(), 0);
            Ok(())
        })
    }

    /// The view in force.
    pub fn view(&self) -> ViewDescription {
        let view = self.0.view();
        let (etype, filetype) = (view.etype.clone(), view.filetype.clone());
        let (displacement, representation) = (view.displacement, view.representation.clone());
        ViewDescription { displacement, etype, filetype, representation }
    }

    /// The extent that a datatype has in the file.
    pub fn extent_of(&self, datatype: &Datatype) -> Result<isize> {
        Ok(self.0.view().representation.in_file(datatype)?.extent())
    }

    /// The byte of the file at which an etype starts.
    pub fn byte_offset(&self, offset: i64) -> Result<u64> {
        self.0.view().offset_of_etype(not_negative("offset", offset)?)
    }

    /// The individual pointer.
    pub fn position(&self) -> Result<u64> {
        self.0.permit_seeking().map(|()| self.0.state().position)
    }

    /// The shared pointer.
    pub fn shared_position(&self) -> Result<u64> {
        self.0.shared_pointer.advance(0)
    }

    /// Moves the individual pointer, and gives its new value.
    pub fn seek(&self, offset: i64, whence: Whence) -> Result<u64> {
        self.0.permit_seeking()?;
        let fixed = self.0.origin(whence)?;
        let position = &mut self.0.state().position;
        *position = moved(fixed.unwrap_or(*position), offset)?;
        Ok(*position)
    }

    /// Moves the shared pointer. Collective.
    pub fn seek_shared(&self, offset: i64, whence: Result<Whence>) -> Result<()> {
        let open = &*self.0;
        open.in_turn(async {
            let whence = same(&open.team, "whence", whence, |it| it as u64).await?;
            let checked = open.permit_seeking().map(|()| offset);
            same(&open.team, "offset", checked, i64::cast_unsigned).await?;
            // All ranks have done their writes, so rank 0 sees where the file ends.
            let pointer = open.shared_pointer.advance_in_order(&open.team, 0).await?;
            let find = || moved(open.origin(whence)?.unwrap_or(pointer), offset);
            let target = if open.team.rank() == 0 { find() } else { Ok(0) };
            let word = *target.as_ref().unwrap_or(&0);
            let (_, [target]) = open.team.agree(target, [word]).await?;
            open.shared_pointer.restart_at(target);
            Ok(())
        })
    }
}

impl Open {
    pub(super) fn view(&self) -> Arc<View> {
        self.state().view.clone()
    }

    pub(super) fn permit_seeking(&self) -> Result<()> {
        let complaint = "is sequential, so it can only be passed through with the shared pointer";
        if self.mode.sequential {
            return Err(self.refusal(ErrorClass::UnsupportedOperation, complaint));
        }
        Ok(())
    }

    /// What an offset counts from, unless that is the pointer.
    fn origin(&self, whence: Whence) -> Result<Option<u64>> {
        Ok(match whence {
            Whence::Start => Some(0),
            Whence::Current => None,
            Whence::End => Some(self.view().end_of_file(self.storage.size()?)),
        })
    }

    fn resolve(&self, displacement: Displacement, shared_pointer: u64) -> Result<u64> {
        let complaint = match (displacement, self.mode.sequential) {
            (Displacement::Bytes(bytes), false) => return not_negative("disp", bytes),
            (Displacement::Current, true) => return self.view().offset_of_etype(shared_pointer),
            (_, true) => "is sequential, so disp must be MPI_DISPLACEMENT_CURRENT",
            (_, false) => "is not sequential, so disp cannot be MPI_DISPLACEMENT_CURRENT",
        };
        Err(self.refusal(ErrorClass::Arg, complaint))
    }
}

fn moved(origin: u64, offset: i64) -> Result<u64> {
    let target = origin.checked_add_signed(offset).filter(|&target| target as i64 >= 0);
    let message = || format!("offset is {offset}, which from {origin} leads outside the view");
    target.ok_or_else(|| Error::new(ErrorClass::Arg, message()))
}
