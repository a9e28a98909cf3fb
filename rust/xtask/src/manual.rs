//! The code samples of the README and the pages under `docs/`, for the tests to run.

use std::fs;

use anyhow::{Context, Result};

use crate::files;

/// A fenced block that names its language.
#[derive(Debug)]
pub struct Sample {
    /// The page's file name without `.md`.
    pub page: String,
    pub language: String,
    pub text: String,
}

/// Every sample, page by page.
pub fn samples() -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    let pages =
        [files::repository().join("README.md")].into_iter().chain(files::sources(&files::repository().join("docs"))?);
    for file in pages.filter(|file| file.extension().is_some_and(|extension| extension == "md")) {
        let page = file.file_stem().unwrap_or_default().to_string_lossy();
        for block in fs::read_to_string(&file)?.split("\n```").skip(1).step_by(2) {
            if let Some((language, text)) = block.split_once('\n').filter(|(language, _)| !language.is_empty()) {
                samples.push(Sample { page: page.to_string(), language: language.into(), text: format!("{text}\n") });
            }
        }
    }
    Ok(samples)
}

/// The first sample of a page in a language.
pub fn sample(page: &str, language: &str) -> Result<String> {
    let found = samples()?.into_iter().find(|sample| sample.page == page && sample.language == language);
    Ok(found.with_context(|| format!("{page}.md has no {language} sample"))?.text)
}

/// The words of each command in the `sh` samples, without its comment or what it is piped to.
pub fn commands() -> Result<Vec<Vec<String>>> {
    let scripts = samples()?.into_iter().filter(|sample| sample.language == "sh").map(|sample| sample.text);
    let words = |line: &str| {
        Vec::from_iter(line.split_whitespace().take_while(|word| !["#", "|"].contains(word)).map(str::to_owned))
    };
    Ok(String::from_iter(scripts).lines().map(words).filter(|words| !words.is_empty()).collect())
}

/// The arguments of each of those commands that starts with `program`.
pub fn calls_of(program: &[&str]) -> Result<Vec<Vec<String>>> {
    let mut calls = commands()?;
    calls.retain(|words| words.iter().take(program.len()).eq(program));
    Ok(calls.into_iter().map(|words| words[program.len()..].to_vec()).collect())
}
