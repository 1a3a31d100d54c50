//! A PMI-1 message is one line of unordered `key=value` fields, separated by spaces.

/// The longest line that either side accepts.
pub const MAX_LINE_LEN: usize = 16 << 10;

/// Present in the reply to `init` from Flint's server, which then also holds the answers to
/// `get_my_kvsname`, `get_appnum` and `get_universe_size`. Its value counts the MPI programs that
/// this rank has run, one after another.
pub const FLINT_SERVER: &str = "flint";
/// The request with which a rank takes its `finalize` back, for Flint's server.
pub const RESUME: &str = "flint_resume";
/// The request that says whether the job can go on without its sender.
pub const DISPENSABLE: &str = "flint_dispensable";
/// Text in an `abort` for Flint's server to show, in hex.
pub const ABORT_TEXT: &str = "flint_text";

/// The value of `key` in `line`.
pub fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_ascii_whitespace().find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
}

/// Removes the first whole line from `input`.
pub fn take_line(input: &mut Vec<u8>) -> Option<String> {
    let end = input.iter().position(|&byte| byte == b'\n')?;
    let line = String::from_utf8_lossy(&input[..end]).into_owned();
    input.drain(..=end);
    Some(line)
}

/// Whether `reply` is an `expected` that reports no failure.
pub fn is_success(reply: &str, expected: &str) -> bool {
    field(reply, "cmd") == Some(expected) && matches!(field(reply, "rc"), None | Some("0"))
}

/// Encodes as much of `text` as leaves a line within its limit.
pub fn to_hex(text: &str) -> String {
    encode(&text.as_bytes()[..text.len().min(MAX_LINE_LEN / 2 - 64)])
}

pub fn from_hex(hex: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&decode(hex)?).into_owned())
}

pub fn encode(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn decode(hex: &str) -> Option<Vec<u8>> {
    let digit = |at| char::from(*hex.as_bytes().get(at)?).to_digit(16);
    (0..hex.len()).step_by(2).map(|at| Some((digit(at)? << 4 | digit(at + 1)?) as u8)).collect()
}

/// The bytes in one piece of a long value.
pub const PIECE_LEN: usize = (crate::MAX_VALUE_LEN - 1) / 2;

pub enum Piece {
    More,
    Last,
}

/// Splits `bytes` into values that every launcher stores: hex, then `+`, or `.` in the last.
pub fn pieces(bytes: &[u8]) -> impl Iterator<Item = String> {
    let last = bytes.len() / PIECE_LEN;
    (0..=last).map(move |index| match &bytes[index * PIECE_LEN..] {
        rest if index == last => encode(rest) + ".",
        rest => encode(&rest[..PIECE_LEN]) + "+",
    })
}

/// Appends one of the [`pieces`] to `bytes`.
pub fn add_piece(piece: &str, bytes: &mut Vec<u8>) -> Option<Piece> {
    let (hex, place) = match piece.strip_suffix('+') {
        Some(hex) => (hex, Piece::More),
        None => (piece.strip_suffix('.')?, Piece::Last),
    };
    bytes.extend(decode(hex)?);
    Some(place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_matches_its_whole_key_in_any_place() {
        let line = "value=a=b  rcx=9 cmd=get_result rc=0";
        assert_eq!(field(line, "rc"), Some("0"));
        assert_eq!(field(line, "value"), Some("a=b"));
        assert_eq!(field(line, "msg"), None);
    }

    #[test]
    fn hex_carries_any_text() {
        assert_eq!(from_hex(&to_hex("2 µs\nlate")).as_deref(), Some("2 µs\nlate"));
        assert_eq!(from_hex("6"), None);
        assert_eq!(from_hex("zz"), None);
    }
}
