//! Data representations: what items look like in a file.

mod layout;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use flint_core::{Error, ErrorClass, Result};
use flint_datatype::{Datatype, Predefined};

use crate::failure::of_datatype;
use crate::{Direction, Memory};

static REGISTERED: Mutex<BTreeMap<Box<[u8]>, Arc<Registered>>> = Mutex::new(BTreeMap::new());

/// The form of data in a file.
#[derive(Clone)]
pub enum Representation {
    /// As in memory.
    Native,
    /// Another name for the native form.
    Internal,
    /// Big-endian numbers of fixed sizes.
    External32,
    /// One that the application has registered.
    User(Arc<Registered>),
}

/// Basic elements of the items at `base`, counted through consecutive items.
#[allow(missing_docs)]
pub struct Elements<'a> {
    pub base: *mut u8,
    pub datatype: &'a Datatype,
    pub range: Range<usize>,
}

/// The application's side of a representation. It is called with no lock held.
pub trait Conversion: Send + Sync {
    /// The bytes that a basic element takes in a file.
    fn extent(&self, kind: Predefined) -> Result<usize>;

    /// Whether data is converted in this direction, and not copied as it is.
    fn converts(&self, direction: Direction) -> bool;

    /// Converts elements to their form in a file, or back.
    ///
    /// # Safety
    /// The elements are valid for the direction, and `file` has their [`extent`](Self::extent)s.
    #[allow(unsafe_code, reason = "it takes the application's address")]
    unsafe fn convert(
        &self,
        direction: Direction,
        elements: Elements<'_>,
        file: &mut [u8],
    ) -> Result<()>;
}

pub struct Registered {
    name: Box<[u8]>,
    conversion: Box<dyn Conversion>,
    extents: [OnceLock<usize>; Predefined::ALL.len()],
}

impl Representation {
    const BUILT_IN: [Self; 3] = [Self::Native, Self::Internal, Self::External32];

    /// Gives a conversion a name, for as long as the process lives.
    pub fn register(name: &[u8], conversion: Box<dyn Conversion>) -> Result<()> {
        let mut registered = REGISTERED.lock().unwrap();
        if Self::built_in(name).is_some() || registered.contains_key(name) {
            let message = format!("datarep is \"{}\", which exists already", name.escape_ascii());
            return Err(Error::new(ErrorClass::DupDatarep, message));
        }
        let new =
            Registered { name: name.into(), conversion, extents: [const { OnceLock::new() }; _] };
        registered.insert(name.into(), new.into());
        Ok(())
    }

    /// The representation of this name.
    pub fn named(name: &[u8]) -> Result<Self> {
        let user = || REGISTERED.lock().unwrap().get(name).cloned().map(Self::User);
        Self::built_in(name).or_else(user).ok_or_else(|| {
            let name = name.escape_ascii();
            let known = "native, internal, external32 or a registered name";
            let message = format!("datarep is \"{name}\", but must be {known}");
            Error::new(ErrorClass::UnsupportedDatarep, message)
        })
    }

    /// MPICH takes these names in capitals too.
    fn built_in(name: &[u8]) -> Option<Self> {
        Self::BUILT_IN.into_iter().find(|it| it.name().eq_ignore_ascii_case(name))
    }

    /// Its name.
    pub fn name(&self) -> &[u8] {
        match self {
            Self::Native => b"native",
            Self::Internal => b"internal",
            Self::External32 => b"external32",
            Self::User(user) => &user.name,
        }
    }

    pub(crate) fn is_native(&self) -> bool {
        matches!(self, Self::Native | Self::Internal)
    }

    pub(crate) fn converts(&self, direction: Direction) -> bool {
        match self {
            Self::User(user) => user.conversion.converts(direction),
            _ => !self.is_native(),
        }
    }

    /// A type whose bytes lie where those of `datatype` do in a file.
    pub(crate) fn in_file(&self, datatype: &Datatype) -> Result<Datatype> {
        if self.is_native() { Ok(datatype.clone()) } else { layout::translate(self, datatype) }
    }

    /// The bytes of data that one item has in a file.
    pub(crate) fn size_of(&self, datatype: &Datatype) -> Result<usize> {
        match self {
            Self::Native | Self::Internal => Ok(datatype.size()),
            Self::External32 => datatype.external_size(1).map_err(of_datatype),
            Self::User(user) => datatype.stretches(1).try_fold(0usize, |size, (kind, count)| {
                let more = user.extent(kind)?.checked_mul(count);
                let size = more.and_then(|more| more.checked_add(size));
                size.ok_or_else(|| of_datatype(flint_datatype::Error::Overflow))
            }),
        }
    }

    /// Converts whole items for a write.
    pub(crate) fn export(
        &self,
        memory: &Memory,
        items: Range<usize>,
        file: &mut [u8],
    ) -> Result<()> {
        match self {
            Self::User(user) => {
                let elements = first_element(memory, items.start)..first_element(memory, items.end);
                memory.convert(&*user.conversion, Direction::Write, elements, file)
            }
            _ => memory.export(items, file),
        }
    }

    /// Converts the whole elements in `file`, which starts with item `first`, and gives the bytes
    /// that they have in memory. `item_size` is an item's size in the file.
    pub(crate) fn import(
        &self,
        memory: &Memory,
        (first, item_size): (usize, usize),
        file: &mut [u8],
    ) -> Result<usize> {
        let (datatype, end) = (memory.datatype(), first + file.len() / item_size);
        let whole = (end - first) * item_size;
        let (mut used, mut element, mut packed) =
            (whole, first_element(memory, end), end * datatype.size());
        // The file may end inside an item.
        for (kind, count) in datatype.stretches((file.len() > whole).into()) {
            let extent = self.size_of(Datatype::predefined(kind))?;
            let there = count.min((file.len() - used) / extent);
            if let Self::External32 = self {
                memory.import_elements((kind, there), packed, &file[used..][..there * extent])?;
            }
            (used, element) = (used + there * extent, element + there);
            packed += there * kind.size();
            if there < count {
                break;
            }
        }
        match self {
            _ if used == 0 => {}
            Self::User(user) => {
                let elements = first_element(memory, first)..element;
                memory.convert(&*user.conversion, Direction::Read, elements, &mut file[..used])?;
            }
            _ => memory.import(first..end, &file[..whole])?,
        }
        Ok(packed - first * datatype.size())
    }
}

fn first_element(memory: &Memory, item: usize) -> usize {
    let datatype = memory.datatype();
    datatype.elements_in(item * datatype.size()).expect("items are whole elements")
}

impl Registered {
    fn extent(&self, kind: Predefined) -> Result<usize> {
        let known = &self.extents[kind as usize];
        if let Some(&extent) = known.get() {
            return Ok(extent);
        }
        self.conversion.extent(kind).map(|extent| *known.get_or_init(|| extent))
    }
}
