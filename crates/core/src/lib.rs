//! Lanes, matching, protocols, requests, communicators and collectives.
