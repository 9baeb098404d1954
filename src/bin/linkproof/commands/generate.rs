//! `generate`: the man page and shell completions.

use std::io;

use clap_complete::Shell;
use clap_mangen::Man;
use linkproof::{Output, RunStatus};

use crate::args::{Generated, command_line};

pub(super) fn run(what: Generated) -> anyhow::Result<RunStatus> {
    let shell = match what {
        Generated::Man => None,
        Generated::Bash => Some(Shell::Bash),
        Generated::Zsh => Some(Shell::Zsh),
        Generated::Fish => Some(Shell::Fish),
        Generated::Powershell => Some(Shell::PowerShell),
    };
    // clap_complete panics if its writer fails.
    let mut text = Vec::new();
    match shell {
        Some(shell) => clap_complete::generate(shell, &mut command_line(), "linkproof", &mut text),
        None => man_page(&mut text)?,
    }
    Output::stdout().write(|out| out.write_all(&text))?;
    Ok(RunStatus::Passed)
}

/// One page, with a section for each command.
fn man_page(out: &mut Vec<u8>) -> io::Result<()> {
    let mut command = command_line().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_extra_section,
    ] {
        section(&page, out)?;
    }
    for subcommand in command.get_subcommands() {
        let (part, mut roff) = (Man::new(subcommand.clone()), Vec::new());
        for section in [
            Man::render_synopsis_section,
            Man::render_description_section,
            Man::render_options_section,
        ] {
            section(&part, &mut roff)?;
        }
        let subsections = String::from_utf8_lossy(&roff).replace("\n.SH ", "\n.SS ");
        out.extend(
            format!(".SH \"LINKPROOF {}\"\n{subsections}", subcommand.get_name().to_uppercase())
                .bytes(),
        );
    }
    Ok(())
}
