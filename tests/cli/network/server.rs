//! A server on loopback that records its requests.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::project::{Project, Run};

pub(crate) const HTML: &str = "200 OK\r\nContent-Type: text/html";

/// A status line with any headers, and a body. `None` is a 404.
pub(crate) type Reply = Option<(&'static str, String)>;

pub(crate) fn page(body: impl Into<String>) -> Reply {
    Some((HTML, body.into()))
}

pub(crate) fn redirect(status: u16, location: &str) -> Reply {
    Some((format!("{status} Redirect\r\nLocation: {location}").leak(), String::new()))
}

pub(crate) struct Server {
    origin: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` is given each request's path and query.
    pub(crate) fn start(answer: impl Fn(&str) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let server = Self { origin, requests: Arc::default() };
        let (requests, answer) = (Arc::clone(&server.requests), Arc::new(answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (requests, answer) = (Arc::clone(&requests), Arc::clone(&answer));
                thread::spawn(move || serve(stream, &requests, &*answer));
            }
        });
        server
    }

    pub(crate) fn serving(routes: &'static [(&str, &str, &str)]) -> Self {
        Self::start(move |path| {
            let &(_, head, body) = routes.iter().find(|route| route.0 == path)?;
            Some((head, body.to_owned()))
        })
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    pub(crate) fn crawl(&self, start: &str, args: &[&str]) -> Run {
        Project::with_site(&[]).run(&[&["check", &self.url(start), "-f", "json"], args].concat())
    }

    /// Each finding of a crawl that could read everything, as its rule and its link.
    #[track_caller]
    pub(crate) fn findings(&self, start: &str, args: &[&str]) -> Vec<String> {
        let run = self.crawl(start, args);
        assert_ne!(run.status, 2, "{}", run.stderr);
        let pairs = run.findings("rule").into_iter().zip(run.findings("href"));
        pairs.map(|(rule, href)| format!("{rule} {href}")).collect()
    }
}

fn serve(mut stream: TcpStream, requests: &Mutex<Vec<String>>, answer: &dyn Fn(&str) -> Reply) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let Some(path) = request.split(' ').nth(1) else { return };
    requests.lock().unwrap().push(request.clone());
    let (head, body) = answer(path).unwrap_or(("404 Not Found", String::new()));
    let sent = if request.starts_with("HEAD") { "" } else { &body };
    let length = body.len();
    let response =
        format!("HTTP/1.1 {head}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{sent}");
    // The client may have timed out and left.
    let _ = stream.write_all(response.as_bytes());
}
