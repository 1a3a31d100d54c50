use super::*;

fn options(line: &str) -> Result<Options> {
    match parse(line.split_whitespace().map(OsString::from))? {
        Request::Run(options) => Ok(*options),
        _ => bail!("not a job"),
    }
}

#[test]
fn ranks_are_counted_in_every_spelling() {
    for (line, expected) in [
        ("a", &[1][..]),
        ("-n 2 a -n 5 : --np=3 b : c", &[2, 3, 1]),
        ("-ppn 4 a", &[4]),
        ("-ppn 4 -n 2 a", &[2]),
        ("--map-by ppr:3:node a", &[3]),
        ("--map-by ppr:3:hwthread a", &[3 * flint_os::cpus::allowed().len()]),
        ("-npersocket 2 -n 3 a", &[3]),
        ("-H localhost:2,127.0.0.1,::1 a", &[4]),
        ("--oversubscribe --mca btl self,sm -launcher fork -iface lo -c 2 -- -a", &[2]),
    ] {
        let ranks: Vec<_> = options(line).unwrap().programs.iter().map(|it| it.ranks).collect();
        assert_eq!(ranks, expected, "{line}");
    }
}

#[test]
fn a_bad_line_gets_a_message_that_names_the_cause() {
    for (line, expected) in [
        ("", "no program to run"),
        ("a :", "no program to run"),
        ("a : -n 2", "no program to run"),
        (": a", "a program must come before"),
        ("-n", "-n: a value is missing"),
        ("-n 0 a", "-n: `0` is not a positive count"),
        ("-np x a", "-np: `x` is not a positive count"),
        ("--frob a", "--frob: unknown option"),
        ("-l=3 a", "-l: takes no value"),
        ("-timeout soon a", "`soon` is not a number of seconds"),
        ("-hosts localhost,elsewhere.invalid a", "one host only"),
        ("-bind-to moon a", "`moon` is not one of"),
        ("-rank-by moon a", "`moon` is not one of"),
    ] {
        let message = format!("{:#}", options(line).err().expect(line));
        assert!(message.contains(expected), "{line}: {message}");
    }
}
