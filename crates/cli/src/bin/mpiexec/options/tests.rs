use super::*;

fn place(line: &str) -> Result<(Options, String)> {
    let Request::Run(job) = parse(line.split_whitespace().map(OsString::from))? else {
        bail!("not a job")
    };
    let Job { mut options, wishes, .. } = *job;
    let round = Wishes { stays_here: true, ..wishes }.place(&mut options)?.unwrap_or_default();
    let size = options.programs.iter().map(|program| program.ranks).sum();
    Ok((options, round.hosts().take(size).collect()))
}

fn options(line: &str) -> Result<Options> {
    Ok(place(line)?.0)
}

#[test]
fn ranks_go_to_the_hosts_in_turn() {
    for (line, expected) in [
        ("-hosts a,b x", "ab"),
        ("-hosts a,b -n 5 x", "ababa"),
        ("-hosts a:2,b:1 -n 5 x", "aabaa"),
        ("-H a,b,a,a -H c x", "abaac"),
        ("-hosts a:9,b,a -ppn 2 x", "aabb"),
        ("-hosts a,b --map-by ppr:2:node -n 2 x : -n 3 y", "aabba"),
        ("-hosts a:4,b:2 --map-by node x", "ababaa"),
        ("-H b -n 2 x : -H a,c -n 3 y", "bbaca"),
        ("-hosts localhost:2,b -n 2 x", ""),
    ] {
        assert_eq!(place(line).unwrap().1, expected, "{line}");
    }
}

#[test]
fn a_host_file_is_read_as_people_type_it() {
    for text in [
        "a:2\nb:3",
        "\u{feff}# nodes\r\n\r\n a slots=2 # first\r\n\tb\tslots = 3 max_slots=8\r\n\r\n",
        "a : 2\rb Slots=3\r",
        "a 2\nb max-slots=3\n",
        "a:2,\u{a0}b: 3,\n",
    ] {
        let entries = crate::hosts::parse(text).unwrap();
        let entries: Vec<_> = entries.iter().map(|it| (&*it.host, it.slots)).collect();
        assert_eq!(entries, [("a", 2), ("b", 3)], "{text:?}");
    }
    for (text, expected) in [
        ("# none\n", "names no host"),
        ("a\r\nb c", "line 2, `b c`: `c` is not understood"),
        ("a,2", "`2` is not a host name"),
        ("a:2 slots=3", "`slots` is not understood"),
        ("a slots=2.5", "`2.5` is not a positive count"),
        ("-oProxyCommand=x", "is not a host name"),
        ("node[1-4]", "is not a host name"),
    ] {
        let message = format!("{:#}", crate::hosts::parse(text).unwrap_err());
        assert!(message.contains(expected), "{text:?}: {message}");
    }
    assert!(crate::hosts::task_counts("2(x3),1").eq([2, 2, 2, 1]));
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
        ("-H a x : y : -H b z", "once for each program"),
        ("-f /absent a", "host file /absent: No such file"),
        ("-bind-to moon a", "`moon` is not one of"),
        ("-rank-by moon a", "`moon` is not one of"),
    ] {
        let message = format!("{:#}", options(line).err().expect(line));
        assert!(message.contains(expected), "{line}: {message}");
    }
}
