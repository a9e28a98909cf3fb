//! `cargo xtask test`

use std::collections::BTreeSet;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;
use xtask::{files, godot, system};

/// Most of the time goes into starting the editor, which these settings of Linux's allocator make a fifth quicker.
const QUICK_MALLOC: &str = "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=1000:glibc.malloc.top_pad=33554432";

pub fn run() -> Result<()> {
    std::thread::scope(|scope| {
        // Downloads leave the cores to clippy. Whoever needs one waits for it, and reports its failure.
        scope.spawn(|| _ = godot::editor().and_then(|_| system::install_packages(system::VIRTUAL_DISPLAY_PACKAGES)));
        super::lint::run()
    })?;
    // A test in Godot spends a fifth of its time waiting, so one more than the cores keeps them busy.
    let threads = format!("--test-threads={}", std::thread::available_parallelism()?.get() + 1);
    let arguments = ["test", "--workspace", "--no-fail-fast", "--", &threads];
    run_and_count([system::cargo().args(arguments).env("GLIBC_TUNABLES", QUICK_MALLOC)])
}

/// Runs every test program but `engine`, and the examples in the documentation, with `arguments` for each.
pub fn without_godot(cargo: impl Fn() -> Command, arguments: &[String]) -> Result<()> {
    let metadata = system::read(system::cargo().args(["metadata", "--format-version=1", "--no-deps"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let targets = packages.filter_map(|package| package["targets"].as_array()).flatten();
    let names = targets.filter(|target| target["kind"][0] == "test").filter_map(|target| target["name"].as_str());
    let tests = names.filter(|name| *name != "engine").map(|name| format!("--test={name}"));

    let common = ["test", "--workspace", "--exclude=tdm-godot", "--no-fail-fast"];
    run_and_count([
        cargo().args(common).args(["--lib", "--bins"]).args(tests).arg("--").args(arguments),
        cargo().args(common).args(["--doc", "--"]).args(arguments),
    ])
}

/// Runs all the commands, even after a failure, and lists the tests that they skipped.
fn run_and_count<const N: usize>(commands: [&mut Command; N]) -> Result<()> {
    super::heading("Tests");
    let log = tempfile::NamedTempFile::new()?;
    let outcomes = commands.map(|command| system::run(command.env(files::SKIP_LOG, log.path())));
    let outcome: Result<()> = outcomes.into_iter().collect();
    let skips = std::fs::read_to_string(log.path())?;
    let skips: BTreeSet<(&str, &str)> = skips.lines().filter_map(|line| line.split_once('\t')).collect();
    super::heading("Skipped");
    skips.iter().for_each(|(test, reason)| println!("{test}: {reason}"));
    outcome.and(count(&skips, files::corpus_root().exists()).map(|count| println!("{count}")))
}

/// The last line of a run with these tests and their reasons for being skipped.
fn count(skips: &BTreeSet<(&str, &str)>, has_corpus: bool) -> Result<String> {
    let tests = |start: &str| {
        BTreeSet::from_iter(skips.iter().filter(|(_, reason)| reason.starts_with(start)).map(|(test, _)| test)).len()
    };
    let (all, lacking) = (tests(""), tests(files::LACKS_CORPUS));
    ensure!(!has_corpus || lacking == 0, "the corpus is there, but lacks what {lacking} of the tests need");
    Ok(format!("Skipped tests: {all}, of which {lacking} need the corpus."))
}

#[test]
fn skips_are_counted_by_test_and_fail_a_run_that_has_the_corpus() {
    let (export, map, tdm) =
        (("export", "no template"), ("play", "the corpus has no map"), ("play", "the corpus has no tdm"));
    assert_eq!(count(&[export, map, tdm].into(), false).unwrap(), "Skipped tests: 2, of which 1 need the corpus.");
    assert_eq!(count(&[export].into(), true).unwrap(), "Skipped tests: 1, of which 0 need the corpus.");
    assert!(count(&[export, map].into(), true).is_err());
}
