//! External links against slow hosts on loopback. It needs all of 127.0.0.0/8, as Linux has.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::ensure;

use crate::measure::{LINKPROOF, medians};

const HOSTS: u8 = 50;
const URLS_PER_HOST: usize = 40;
const PER_HOST: usize = 4;
const DELAY: Duration = Duration::from_millis(50);
const ROUNDS: usize = 5;

static ANSWERED: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn run() -> anyhow::Result<()> {
    let mut addresses = Vec::new();
    for host in 0..HOSTS {
        let listener = TcpListener::bind((Ipv4Addr::new(127, 0, 0, 2 + host), 0))?;
        addresses.push(listener.local_addr()?);
        thread::spawn(move || {
            listener
                .incoming()
                .flatten()
                .for_each(|stream| drop(thread::spawn(move || serve(&stream))))
        });
    }
    let links = (0..URLS_PER_HOST).flat_map(|path| {
        addresses.iter().map(move |address| format!("<a href='http://{address}/{path}'></a>\n"))
    });
    let site = tempfile::tempdir()?;
    std::fs::write(site.path().join("index.html"), links.collect::<String>())?;
    let (site, limit) = (site.path().to_string_lossy(), PER_HOST.to_string());
    let [ours, lychee] = medians(
        ROUNDS,
        [
            &[
                LINKPROOF,
                "check",
                &site,
                "--external",
                "--allow-private",
                "--connections-per-host",
                &limit,
            ],
            &[
                "lychee",
                "--no-progress",
                "--max-concurrency",
                "256",
                "--host-concurrency",
                &limit,
                "--host-request-interval",
                "1ms",
                "--",
                &site,
            ],
        ],
    )?;
    let urls = usize::from(HOSTS) * URLS_PER_HOST;
    ensure!(ANSWERED.load(Relaxed) == 2 * ROUNDS * urls, "not every URL was asked for once");
    let least = DELAY.as_secs_f64() * (URLS_PER_HOST / PER_HOST) as f64;
    println!("| Checker | Cost | To the least possible, {least:.1} s |\n|---|---|---|");
    for (name, cost) in [("linkproof", ours), ("lychee", lychee)] {
        println!("| {name} | {cost} | {:.2}× |", cost.seconds / least);
    }
    Ok(())
}

fn serve(mut stream: &TcpStream) -> io::Result<()> {
    for line in BufReader::new(stream).lines() {
        if line?.is_empty() {
            thread::sleep(DELAY);
            ANSWERED.fetch_add(1, Relaxed);
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")?;
        }
    }
    Ok(())
}
