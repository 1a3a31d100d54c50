use std::io::SeekFrom;
use std::path::PathBuf;

use flintmpi::file::{At, File, Mode, View};
use flintmpi::{Comm, ErrorClass, Result, StridedMut};

use crate::{Particle, assert_fails, assert_same, launch, pattern};

fn fresh(world: &Comm) -> Result<(File, PathBuf)> {
    let first = world.all_gather_value(std::process::id())?[0];
    let path = std::env::temp_dir().join(format!("flintmpi-file-{first}"));
    Ok((world.open_file(&path, Mode { delete_on_close: true, ..Mode::CREATE })?, path))
}

#[test]
fn interleaved_views_make_one_file() {
    launch(3, |world| {
        const LEN: usize = 60_000;
        let (rank, (file, path)) = (world.rank(), fresh(world)?);
        let own = std::iter::once(2 * rank..2 * rank + 2);
        let file = file.with_view::<u64>(8, &View::ranges(own, 6)?)?;
        let pending = file.start_write_together(At::Own, pattern(rank, LEN))?;
        world.barrier()?;
        assert_eq!(pending.wait()?.1, LEN);
        assert_eq!(file.seek(SeekFrom::Current(-1))?, LEN as u64 - 1);
        file.sync()?;
        let bytes = std::fs::read(&path).unwrap();
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|it| u64::from_ne_bytes(*it)));
        let expected = (0..3 * LEN as u64).map(|at| at / 2 % 3 * 1_000_000 + at / 6 * 2 + at % 2);
        assert_same(&words[1..], &Vec::from_iter(expected));

        let mut spaced = vec![7; 2 * LEN + 2];
        assert_eq!(file.read_together(0, StridedMut::step_by(&mut spaced, 2)?)?, LEN);
        let expected = pattern(rank, LEN).into_iter().chain([7]).flat_map(|item| [item, 7]);
        assert_same(&spaced, &Vec::from_iter(expected));
        assert_same(&file.start_read(0, vec![0; LEN])?.wait()?.0, &pattern(rank, LEN));
        file.close()?;
        assert!(!path.exists());
        Ok(())
    });
}

#[test]
fn records_lie_without_padding_and_are_checked() {
    launch(2, |world| {
        let file = fresh(world)?.0.with_view::<Particle>(0, &View::ALL)?;
        file.write_together(At::Shared, &Particle::numbered(world.rank()))?;
        assert_eq!(file.size()?, 30);
        let mut found = [Particle::numbered(9); 3];
        assert_eq!(file.read(0, &mut found)?, 2);
        assert_eq!(found, [0, 1, 9].map(Particle::numbered));

        let file = file.with_view::<u8>(0, &View::ALL)?;
        file.write_together(world.rank() as u64, &2)?;
        let (file, mut flags) = (file.with_view::<bool>(0, &View::ALL)?, [true; 2]);
        assert!(file.read(0, &mut flags).is_err());
        assert_eq!(flags, [false; 2]);
        Ok(file.close()?)
    });
}

#[test]
fn failures_name_their_cause() {
    launch(2, |world| {
        let absent = world.open_file("/absent/file", Mode::READ);
        assert_fails(absent, ErrorClass::NoSuchFile, "/absent/file");
        assert_fails(View::region([4, 4], [0..4, 3..5]), ErrorClass::Arg, "3..5");
        assert_fails(View::ranges([2..4, 3..5], 9), ErrorClass::Arg, "3..5");
        let full = world.open_file("/dev/full", Mode::CREATE)?;
        let written = full.write_together(0, &[1, 2][..world.rank()]);
        assert_fails(written, ErrorClass::NoSpace, "/dev/full");
        Ok(full.close()?)
    });
}
