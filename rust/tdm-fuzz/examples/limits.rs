//! Times `tdm check` at each limit and just past it. Takes the program and a filter; needs `prlimit` and GNU `time`.

use std::error::Error;
use std::fs;
use std::process::Command;

use tdm_fuzz::oversize::{CASES, Case};

/// What a refusal may take, and what the largest map that is accepted is given.
const MEMORY: [u64; 2] = [16 << 30, 1_000_000_000];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (tdm, filter) = (arguments.next().ok_or("name the tdm program")?, arguments.next().unwrap_or_default());
    for case in CASES.iter().filter(|case| case.name.contains(&filter)) {
        println!("| {} | {} | {} |", case.name, measure(&tdm, case, 0)?, measure(&tdm, case, 1)?);
    }
    Ok(())
}

fn measure(tdm: &str, case: &Case, past: usize) -> Result<String, Box<dyn Error>> {
    let (folder, files) = (tempfile::tempdir()?, (case.files)(past));
    fs::create_dir(folder.path().join("scripts"))?;
    files.iter().try_for_each(|(name, content)| fs::write(folder.path().join(name), content))?;
    let mut command = Command::new("time");
    command.args(["--quiet", "--format=%e %M", "prlimit", &format!("--data={}", MEMORY[past]), tdm, "check"]);
    let output = command.arg(folder.path().join(files[0].0)).output()?;
    let [report, errors] = [output.stdout, output.stderr].map(String::from_utf8);
    let (report, errors) = (report?, errors?);
    let (seconds, kibibytes) =
        errors.lines().last().and_then(|line| line.split_once(' ')).ok_or("time said nothing")?;
    let figures = format!("{seconds} s, {} MiB", kibibytes.parse::<u64>()? / 1024);
    Ok(match report.contains(case.refusal) == (past == 1) && errors.lines().count() == 1 {
        true => figures,
        false => format!("{figures}, UNEXPECTED: {:.200}", (report + &errors).replace('\n', " ")),
    })
}
