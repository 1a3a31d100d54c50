//! The choice of a job's network: each host offers its candidates, and rank 0 decides.
#![forbid(unsafe_code)]

use std::net::IpAddr;
use std::sync::OnceLock;

use flint_net::{Agreement, Candidate, Fabric, Wishes};
use flint_os::threads::adopting;
use flint_pmi::Client;

use super::Result;

const DECISION_KEY: &str = "flint-network";

static CHOSEN: OnceLock<Candidate> = OnceLock::new();

fn survey_key(rank: u32) -> String {
    format!("flint-survey-{rank}")
}

/// The address at which the other hosts reach this one, if the job's network goes by IP.
pub(crate) fn reachable_ip() -> Option<IpAddr> {
    CHOSEN.get()?.ip
}

/// The provider on which the job's hosts have agreed.
pub(crate) fn agreed_provider() -> Option<&'static str> {
    Some(&CHOSEN.get()?.provider)
}

/// Loads libfabric, on all ranks at once since that is slow. One rank speaks for each host.
pub(super) fn offer(launcher: &mut Client, wishes: &Wishes, speaks: bool) -> Result<()> {
    let survey = Candidate::encode(&adopting(|| Fabric::survey(wishes))?);
    if speaks {
        launcher.put_bytes(&survey_key(launcher.rank()), survey.as_bytes())?;
    }
    Ok(())
}

/// For rank 0, a barrier after the offers.
pub(super) fn decide(launcher: &mut Client, speakers: impl Iterator<Item = u32>) -> Result<()> {
    let survey = |rank| -> Result<_> {
        let text = launcher.get_bytes(&survey_key(rank), rank)?;
        Ok(Candidate::decode(&String::from_utf8_lossy(&text)))
    };
    let agreement = Agreement::among(&speakers.map(survey).collect::<Result<Vec<_>>>()?)?;
    Ok(launcher.put_bytes(DECISION_KEY, agreement.encode().as_bytes())?)
}

/// A barrier after the decision.
pub(super) fn open(launcher: &mut Client, wishes: &Wishes) -> Result<Fabric> {
    let decision = launcher.get_bytes(DECISION_KEY, 0)?;
    let agreement = Agreement::decode(&String::from_utf8_lossy(&decision));
    let agreement = agreement.ok_or("the choice of a network is damaged")?;
    let fabric = adopting(|| Fabric::open_agreed(wishes, &agreement))?;
    if let Some(warning) = fabric.candidate().warning(wishes).filter(|_| launcher.rank() == 0) {
        eprintln!("flint: warning: {warning}");
    }
    CHOSEN.get_or_init(|| fabric.candidate().clone());
    Ok(fabric)
}
