//! Messages of any type that serde knows, in postcard's format.
#![forbid(unsafe_code)]

use std::any::type_name;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Comm, Destination, Error, ErrorClass, Result, Source, Status, Tag, Tags};

/// # Serialized values
/// These need the feature `serde`. The format does not describe itself, so both sides name the same
/// type, and serde's untagged enums and flattened fields do not work.
impl<U> Comm<U> {
    /// Sends a value.
    ///
    /// ```
    /// use std::collections::BTreeMap;
    ///
    /// let world = flintmpi::init()?;
    /// let index = BTreeMap::from([("mpi".to_string(), vec![1, 5])]);
    /// world.send_serialized(&index, 0, 0)?;
    /// assert_eq!(index, world.receive_serialized(0, 0)?.0);
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    pub fn send_serialized(
        &self,
        value: &(impl Serialize + ?Sized),
        to: impl Destination,
        tag: Tag,
    ) -> Result<()> {
        self.send(encode(value)?, to, tag)
    }

    /// Receives a value. The status counts bytes.
    pub fn receive_serialized<T: DeserializeOwned>(
        &self,
        from: impl Source,
        tag: impl Tags,
    ) -> Result<(T, Status)> {
        let (bytes, status) = self.receive_vec(from, tag)?;
        Ok((decode(&bytes)?, status))
    }

    /// Makes the others' `value` a copy of the root's.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let mut name = format!("rank {}", world.rank());
    ///     assert_eq!(world.all_gather_serialized(&name)?, ["rank 0", "rank 1"]);
    ///     world.broadcast_serialized(&mut name, 1)?;
    ///     let names = world.gather_serialized(&name, 0)?;
    ///     assert_eq!(names, (world.rank() == 0).then(|| vec!["rank 1".to_string(); 2]));
    ///     Ok(())
    /// });
    /// ```
    pub fn broadcast_serialized<T>(&self, value: &mut T, root: usize) -> Result<()>
    where
        T: Serialize + DeserializeOwned,
    {
        let is_root = root == self.rank();
        let mut bytes = if is_root { encode(value)? } else { Vec::new() };
        self.broadcast_vec(&mut bytes, root)?;
        if !is_root {
            *value = decode(&bytes)?;
        }
        Ok(())
    }

    /// Gives the root every rank's value.
    pub fn gather_serialized<T>(&self, value: &T, root: usize) -> Result<Option<Vec<T>>>
    where
        T: Serialize + DeserializeOwned,
    {
        self.gather_vec(encode(value)?, root)?.map(decode_each).transpose()
    }

    /// Gives every rank every rank's value.
    pub fn all_gather_serialized<T>(&self, value: &T) -> Result<Vec<T>>
    where
        T: Serialize + DeserializeOwned,
    {
        decode_each(self.all_gather_vec(encode(value)?)?)
    }
}

fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(|cause| {
        Error::new(ErrorClass::Type, format!("cannot serialize a {}: {cause}", type_name::<T>()))
    })
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let cause = match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => return Ok(value),
        Ok((_, rest)) => format!("{} bytes are left over", rest.len()),
        Err(cause) => cause.to_string(),
    };
    let message = format!(
        "the message is not a serialized {} ({cause}); check that all ranks use the same type",
        type_name::<T>()
    );
    Err(Error::new(ErrorClass::Type, message))
}

fn decode_each<T: DeserializeOwned>((bytes, lens): (Vec<u8>, Vec<usize>)) -> Result<Vec<T>> {
    let mut rest = &bytes[..];
    lens.iter().map(|&len| decode(rest.split_off(..len).unwrap_or_default())).collect()
}
