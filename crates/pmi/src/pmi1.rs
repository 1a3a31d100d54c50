//! A rank's side of PMI-1. Each request is one write and waits for its reply, as Slurm needs.

use std::os::fd::BorrowedFd;

use crate::socket::Socket;
use crate::wire::{self, field};
use crate::{Error, MAX_BYTES_LEN, mapping};

#[derive(Debug)]
pub struct Connection {
    pub socket: Socket,
    input: Vec<u8>,
    /// Under Flint's launcher, which of the rank's successive MPI programs this is.
    pub flint_run: Option<String>,
    pub store: String,
    pub appnum: Option<u32>,
    pub universe_size: Option<u32>,
}

impl Connection {
    pub fn open(socket: Socket) -> Result<Connection, Error> {
        let mut it = Connection {
            socket,
            input: Vec::new(),
            flint_run: None,
            store: String::new(),
            appnum: None,
            universe_size: None,
        };
        let greeting = it.ask("init pmi_version=1 pmi_subversion=1", "response_to_init")?;
        it.flint_run = field(&greeting, wire::FLINT_SERVER).map(str::to_owned);
        let mut fact = |request, reply, key| match field(&greeting, key) {
            Some(value) => Ok(Some(value.to_owned())),
            None => Ok(field(&it.ask(request, reply)?, key).map(str::to_owned)),
        };
        let store = fact("get_my_kvsname", "my_kvsname", "kvsname")?;
        // A launcher that does not know these two answers -1.
        let appnum = fact("get_appnum", "appnum", "appnum")?;
        let universe_size = fact("get_universe_size", "universe_size", "size")?;
        it.store = store.ok_or_else(|| Error("the launcher names no key-value store".into()))?;
        it.appnum = appnum.and_then(|text| text.parse().ok());
        it.universe_size = universe_size.and_then(|text| text.parse().ok());
        Ok(it)
    }

    pub fn put(&mut self, key: &str, value: &str) -> Result<(), Error> {
        let request = format!("put kvsname={} key={key} value={value}", self.store);
        self.ask(&request, "put_result").map(drop)
    }

    pub fn get(&mut self, key: &str) -> Result<String, Error> {
        let reply = self.ask(&format!("get kvsname={} key={key}", self.store), "get_result")?;
        let value = field(&reply, "value").map(str::to_owned);
        value.ok_or_else(|| Error(format!("the launcher has no value for `{key}`")))
    }

    pub fn put_bytes(&mut self, key: &str, bytes: &[u8]) -> Result<(), Error> {
        let mut pieces = wire::pieces(bytes).enumerate();
        pieces.try_for_each(|(index, piece)| self.put(&format!("{key}.{index}"), &piece))
    }

    pub fn get_bytes(&mut self, key: &str) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        for index in 0..=MAX_BYTES_LEN / wire::PIECE_LEN {
            match wire::add_piece(&self.get(&format!("{key}.{index}"))?, &mut bytes) {
                Some(wire::Piece::Last) => return Ok(bytes),
                Some(wire::Piece::More) => {}
                None => break,
            }
        }
        Err(Error(format!("the launcher's value for `{key}` is malformed")))
    }

    pub fn hosts(&mut self, size: u32) -> Result<Option<Vec<u32>>, Error> {
        self.send(&format!("get kvsname={} key=PMI_process_mapping", self.store))?;
        let reply = self.next_line()?;
        let text = field(&reply, "value").filter(|_| wire::is_success(&reply, "get_result"));
        Ok(text.and_then(|text| mapping::parse(text, size)))
    }

    pub fn enter_barrier(&mut self) -> Result<BorrowedFd<'static>, Error> {
        self.send("barrier_in").map(|()| self.socket.fd())
    }

    pub fn leave_barrier(&mut self) -> Result<(), Error> {
        self.reply_to("barrier_in", "barrier_out").map(drop)
    }

    pub fn send(&self, request: &str) -> Result<(), Error> {
        self.send_bytes(format!("cmd={request}\n").as_bytes())
    }

    pub fn send_bytes(&self, bytes: &[u8]) -> Result<(), Error> {
        self.socket.send(bytes).map_err(lost)
    }

    /// Sends `request`, and returns the reply if it is a successful `expected`.
    pub fn ask(&mut self, request: &str, expected: &str) -> Result<String, Error> {
        self.send(request)?;
        self.reply_to(request, expected)
    }

    fn reply_to(&mut self, request: &str, expected: &str) -> Result<String, Error> {
        let reply = self.next_line()?;
        if wire::is_success(&reply, expected) {
            return Ok(reply);
        }
        Err(Error(format!("the launcher answered `{request}` with `{reply}`")))
    }

    pub fn next_line(&mut self) -> Result<String, Error> {
        loop {
            if let Some(line) = wire::take_line(&mut self.input) {
                return Ok(line);
            }
            if self.input.len() > wire::MAX_LINE_LEN {
                return Err(Error("the launcher's reply is not PMI-1".into()));
            }
            self.socket.receive(&mut self.input).map_err(lost)?;
        }
    }
}

fn lost(cause: rustix::io::Errno) -> Error {
    Error(format!("lost the connection to the launcher: {cause}"))
}
