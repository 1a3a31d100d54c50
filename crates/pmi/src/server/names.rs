//! The names that ranks publish, which all jobs of one launcher share.

use std::collections::HashMap;

use crate::wire::field;

/// What a rank asks of the service of names.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum NameRequest {
    Publish { service: String, port: String },
    Unpublish { service: String },
    LookUp { service: String },
}

impl NameRequest {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let service = field(line, "service")?.to_owned();
        match field(line, "cmd")? {
            "publish_name" => Some(Self::Publish { service, port: field(line, "port")?.into() }),
            "unpublish_name" => Some(Self::Unpublish { service }),
            "lookup_name" => Some(Self::LookUp { service }),
            _ => None,
        }
    }
}

/// Each service's port.
#[derive(Default)]
pub struct Names(HashMap<String, String>);

impl Names {
    /// The line to send back.
    pub fn answer(&mut self, request: NameRequest) -> String {
        const UNKNOWN: &str = "rc=1 msg=service_not_found";
        match request {
            NameRequest::Publish { service, .. } if self.0.contains_key(&service) => {
                "cmd=publish_result rc=1 msg=key_already_present\n".into()
            }
            NameRequest::Publish { service, port } => {
                self.0.insert(service, port);
                "cmd=publish_result rc=0\n".into()
            }
            NameRequest::Unpublish { service } => {
                format!(
                    "cmd=unpublish_result {}\n",
                    self.0.remove(&service).map_or(UNKNOWN, |_| "rc=0")
                )
            }
            NameRequest::LookUp { service } => match self.0.get(&service) {
                Some(port) => format!("cmd=lookup_result rc=0 port={port}\n"),
                None => format!("cmd=lookup_result {UNKNOWN}\n"),
            },
        }
    }
}
