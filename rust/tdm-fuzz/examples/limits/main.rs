//! Times `tdm check` at each limit and just past it. Takes the program and a filter; needs `prlimit` and GNU `time`.
//!
//! For a limit that `tdm` cannot reach, this program starts itself instead.

mod stand_in;

use std::env;
use std::error::Error;
use std::process::{Command, ExitCode};

use tdm_fuzz::oversize::{Case, Way, cases};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What the largest project that is accepted is given, and what a refusal may take.
const MEMORY: [u64; 2] = [4 << 30, 1_000_000_000];
const CPU_SECONDS: u32 = 60;
const STAND_IN: &str = "--stand-in";

fn main() -> Result<ExitCode> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let (tdm, filter) = match &arguments[..] {
        [flag, name, file] if flag == STAND_IN => {
            let case = cases().find(|case| case.name == name).ok_or("there is no such case")?;
            return stand_in::run(case.way, file.as_ref()).map(|()| ExitCode::SUCCESS);
        }
        [tdm] => (tdm, ""),
        [tdm, filter] => (tdm, filter.as_str()),
        _ => return Err("name the tdm program".into()),
    };
    println!("| Limit | At it | Past it |\n| --- | --- | --- |");
    let mut status = ExitCode::SUCCESS;
    for case in cases().filter(|case| case.name.contains(filter)) {
        let [at, past] = [measure(tdm, case, 0)?, measure(tdm, case, 1)?]
            .map(|outcome| outcome.inspect_err(|_| status = ExitCode::FAILURE).unwrap_or_else(|fault| fault));
        println!("| {}{} | {at} | {past} |", case.name, if case.way == Way::Check { "" } else { " †" });
    }
    Ok(status)
}

/// The figures, which come as an error if the run has not gone as it should.
fn measure(tdm: &str, case: &Case, past: usize) -> Result<std::result::Result<String, String>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(case.write(past, folder.path())?);
    let memory = MEMORY[if case.is_partial { 0 } else { past }];
    let mut command = Command::new("time");
    command.args([
        "--quiet",
        "--format=%U %S %M",
        "prlimit",
        &format!("--data={memory}"),
        &format!("--cpu={CPU_SECONDS}"),
    ]);
    match case.way {
        Way::Check => command.args([tdm, "check"]),
        _ => command.arg(env::current_exe()?).args([STAND_IN, case.name]),
    };
    let output = command.arg(file).output()?;
    let [report, errors] = [output.stdout, output.stderr].map(String::from_utf8);
    let (report, errors) = (report?, errors?);
    let numbers = errors.lines().last().unwrap_or_default().split(' ').flat_map(str::parse::<f64>);
    let [user, system, kibibytes] = Vec::from_iter(numbers).try_into().map_err(|_| "time said nothing")?;
    let figures = format!("{:.2} s, {:.0} MiB", user + system, kibibytes / 1024.0);
    if env::var_os("TDM_REPORTS").is_some() {
        eprintln!("{report:.700}");
    }
    // A program that has been stopped at a cap has another status, and may have said nothing.
    let has_ended = matches!(output.status.code(), Some(0 | 1)) && errors.lines().count() == 1;
    Ok(match has_ended && case.expects(past, &report) {
        true => Ok(figures),
        false => {
            Err(format!("{figures}, UNEXPECTED ({}): {:.300}", output.status, (report + &errors).replace('\n', " ")))
        }
    })
}
