//! Components, which offer to choose algorithms, and the table that they make for a communicator.

use crate::setting::Setting;
use crate::{Algorithm, Call, Collective, Layout, Sizes, selection, without_unwinding};

/// Which threads may call a component and its modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threading {
    /// Whether the application's threads may call MPI at the same time.
    pub is_multiple: bool,
    /// Whether threads of the library may call too.
    pub library_threads: bool,
}

/// A family of algorithms. Every rank registers the same ones, and they answer alike on all.
pub trait Component: Send + Sync {
    /// The name in settings and reports.
    fn name(&self) -> &'static str;

    /// Asked once, at start-up. Says whether the component can serve this process.
    fn init(&self, _threading: Threading) -> bool {
        true
    }

    /// The algorithms that it brings, so that the setting can force them.
    fn algorithms(&self) -> &'static [&'static Algorithm] {
        &[]
    }

    /// Asked once for each communicator, before its first collective.
    fn query(&self, layout: &Layout) -> Option<Offer>;
}

/// A component's answer for a communicator.
pub struct Offer {
    /// Where two modules provide a collective, the higher one is asked.
    pub priority: i32,
    /// It is dropped with the communicator.
    pub module: Box<dyn Module>,
}

/// What has gone wrong on a communicator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A call ended with an error on this rank.
    Failed(Collective),
    /// The member with this rank of the layout has died. No collective succeeds any more.
    Died(u32),
    /// A member has revoked the communicator, with the same effect.
    Revoked,
}

/// A component's part in one communicator. It must not communicate: the call would wait for ever.
pub trait Module: Send + Sync {
    /// Called once, from the lowest priority to the highest. Gives the collectives that it takes over.
    fn enable(&mut self) -> &[Collective];

    /// The algorithm for a call, which may be what the module `below` chooses. The answer may be
    /// kept for later calls that are alike.
    fn choose(&self, call: &Call<'_>, below: Below<'_>) -> Option<&'static Algorithm>;

    /// Hears of a fault.
    fn on_fault(&self, _fault: Fault) {}
}

/// The components that serve this process.
pub struct Components {
    serving: Vec<&'static dyn Component>,
    setting: Setting,
    has_extra: bool,
}

impl Components {
    /// Initialises the built-in components and `extra` ones. `setting` is the text of
    /// `FLINT_COLLECTIVES`; an error says what is wrong with it.
    ///
    /// | entry, between commas | effect |
    /// | --- | --- |
    /// | `COMPONENT` | raises it above the others |
    /// | `ALGORITHM` | forces it wherever it suits |
    /// | `COLLECTIVE=ALGORITHM` | forces it for that collective |
    ///
    /// Forced algorithms come before any component, and later entries before earlier ones.
    pub fn new(
        extra: &[&'static dyn Component],
        threading: Threading,
        setting: &str,
    ) -> Result<Self, String> {
        let mut serving = [selection::COMPONENTS, extra].concat();
        let setting = Setting::parse(setting, &serving)?;
        serving.retain(|component| component.init(threading));
        Ok(Self { serving, setting, has_extra: !extra.is_empty() })
    }

    /// Whether an algorithm's plans need no [`Inspector`](crate::Inspector): it is built in, and
    /// whoever chose it for the call has respected its limits.
    #[inline]
    pub fn trusts(&self, algorithm: &Algorithm, call: &Call<'_>) -> bool {
        let mut own = selection::COMPONENTS.iter().flat_map(|component| component.algorithms());
        !self.has_extra || own.any(|&it| std::ptr::eq(it, algorithm)) && algorithm.serves(call)
    }

    /// Asks each component about a communicator.
    pub fn table(&self, layout: &Layout) -> Table {
        let enable = |mut module: Box<dyn Module>| {
            let provides = module.enable().iter().fold(0, |set, &it| set | 1 << it as u32);
            Enabled { module, provides }
        };
        let offered = self.offers(layout).into_iter().map(|(_, offer)| offer.module);
        Table(offered.chain(self.setting.forcing(&self.serving)).map(enable).collect())
    }

    /// From the lowest to the highest.
    fn offers(&self, layout: &Layout) -> Vec<(&'static str, Offer)> {
        let query = |it: &&dyn Component| Some((it.name(), it.query(layout)?));
        let mut offers: Vec<_> = self.serving.iter().filter_map(query).collect();
        offers.sort_by_key(|(name, offer)| (self.setting.raises(name), offer.priority));
        offers
    }
}

/// For reports.
impl Components {
    /// The components that offer themselves for a layout, with their priorities, in the order in
    /// which they are asked. Those that the setting raises come first.
    pub fn priorities(&self, layout: &Layout) -> Vec<(&'static str, i32)> {
        self.offers(layout).iter().rev().map(|(name, offer)| (*name, offer.priority)).collect()
    }

    /// The algorithms that the setting can force.
    pub fn algorithms(&self) -> impl Iterator<Item = &'static Algorithm> {
        self.serving.iter().flat_map(|component| component.algorithms()).copied()
    }

    /// The choice for blocks of `bytes` on `ranks` ranks that share a cache.
    pub fn choice(
        &self,
        collective: Collective,
        ranks: u32,
        bytes: usize,
    ) -> Option<&'static Algorithm> {
        let layout = &Layout { size: ranks.max(1), is_on_one_host: true, ..Layout::default() };
        let (input, output) = (Sizes::Even(bytes), Sizes::Even(bytes));
        let (root, in_place, unit, has_slots) = (Some(0), false, 1, true);
        let call = Call { collective, layout, root, in_place, input, output, unit, has_slots };
        self.table(layout).choose(&call)
    }
}

/// The modules of one communicator.
pub struct Table(Vec<Enabled>);

struct Enabled {
    module: Box<dyn Module>,
    /// A bit for each collective.
    provides: u32,
}

/// The modules of lower priority.
#[derive(Clone, Copy)]
pub struct Below<'a>(&'a [Enabled]);

impl Table {
    /// The algorithm for a call.
    pub fn choose(&self, call: &Call<'_>) -> Option<&'static Algorithm> {
        without_unwinding(|| Below(&self.0).choose(call))
    }

    /// Like [`choose`](Self::choose), but passes over the modules whose choice is not acceptable.
    pub fn choose_among(
        &self,
        call: &Call<'_>,
        is_acceptable: impl Fn(&'static Algorithm) -> bool,
    ) -> Option<&'static Algorithm> {
        let choice = |count| Below(&self.0[..count]).choose(call).filter(|&it| is_acceptable(it));
        without_unwinding(|| (1..=self.0.len()).rev().find_map(choice))
    }

    /// Tells every module of a fault.
    pub fn report(&self, fault: Fault) {
        without_unwinding(|| self.0.iter().for_each(|enabled| enabled.module.on_fault(fault)));
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        without_unwinding(|| self.0.clear());
    }
}

impl Below<'_> {
    /// The choice of the highest of them that provides the collective.
    pub fn choose(self, call: &Call<'_>) -> Option<&'static Algorithm> {
        let provides = |enabled: &Enabled| enabled.provides >> call.collective as u32 & 1 != 0;
        let top = self.0.iter().rposition(provides)?;
        self.0[top].module.choose(call, Below(&self.0[..top]))
    }
}
