//! A small HTTP/1.1 server that records what it is asked, and can misbehave.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use url::Url;

#[derive(Clone, Debug)]
pub(crate) struct Asked {
    pub(crate) method: String,
    pub(crate) path: String,
    headers: Vec<(String, String)>,
}

impl Asked {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(sent, _)| sent.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }
}

pub(crate) enum Act {
    Answer {
        head: String,
        body: Vec<u8>,
    },
    /// An HTML page that never ends: `piece` again and again, with `pause` between.
    Endless {
        piece: Vec<u8>,
        pause: Duration,
    },
    /// These bytes, and then the connection closes.
    Raw(&'static [u8]),
    /// These HTTP/2 frames, once the first request has come.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    Http2(Vec<u8>),
    /// Nothing, until the client leaves.
    Silence,
}

pub(crate) fn status(code: u16) -> Act {
    Act::Answer { head: format!("HTTP/1.1 {code} Status\r\n"), body: Vec::new() }
}

pub(crate) fn document(content_type: &str, body: impl Into<Vec<u8>>) -> Act {
    let head = format!("HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n");
    Act::Answer { head, body: body.into() }
}

pub(crate) fn page(body: impl Into<Vec<u8>>) -> Act {
    document("text/html; charset=utf-8", body)
}

pub(crate) fn redirect(location: impl AsRef<str>) -> Act {
    status(302).header("Location", location.as_ref())
}

impl Act {
    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        if let Self::Answer { head, .. } = &mut self {
            head.push_str(&format!("{name}: {value}\r\n"));
        }
        self
    }
}

#[derive(Default)]
struct Log {
    asked: Mutex<Vec<Asked>>,
    connections: AtomicUsize,
    is_stopped: AtomicBool,
}

pub(crate) struct Server {
    pub(crate) port: u16,
    log: Arc<Log>,
}

impl Server {
    pub(crate) fn start(handler: impl Fn(&Asked) -> Act + Send + Sync + 'static) -> Self {
        Self::start_with_tls(None, handler)
    }

    pub(crate) fn start_with_tls(
        tls: Option<Arc<ServerConfig>>,
        handler: impl Fn(&Asked) -> Act + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), log: Arc::default() };
        let (log, handler) = (server.log.clone(), Arc::new(handler));
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !log.is_stopped.load(SeqCst))
            {
                log.connections.fetch_add(1, SeqCst);
                let (log, handler, tls) = (log.clone(), handler.clone(), tls.clone());
                thread::spawn(move || match tls.map(|tls| ServerConnection::new(tls).unwrap()) {
                    Some(session) => serve(StreamOwned::new(session, stream), &log, &*handler),
                    None => serve(stream, &log, &*handler),
                });
            }
        });
        server
    }

    pub(crate) fn url(&self, path: &str) -> Url {
        self.url_at("127.0.0.1", path)
    }

    pub(crate) fn url_at(&self, host: &str, path: &str) -> Url {
        format!("http://{host}:{}{path}", self.port).parse().unwrap()
    }

    pub(crate) fn asked(&self) -> Vec<Asked> {
        self.log.asked.lock().unwrap().clone()
    }

    pub(crate) fn methods_for(&self, path: &str) -> Vec<String> {
        self.asked()
            .into_iter()
            .filter(|asked| asked.path == path)
            .map(|asked| asked.method)
            .collect()
    }

    pub(crate) fn connections(&self) -> usize {
        self.log.connections.load(SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.log.is_stopped.store(true, SeqCst);
        // Wakes the thread that waits in `accept`.
        let _ = TcpStream::connect(("127.0.0.1", self.port));
    }
}

fn serve(stream: impl Read + Write, log: &Log, handler: &dyn Fn(&Asked) -> Act) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    while let Some(asked) = read_request(&mut reader) {
        log.asked.lock().unwrap().push(asked.clone());
        let stream = reader.get_mut();
        match handler(&asked) {
            Act::Answer { head, body } => {
                let head = format!("{head}Content-Length: {}\r\n\r\n", body.len());
                let body: &[u8] = if asked.method == "HEAD" { &[] } else { &body };
                stream.write_all(&[head.as_bytes(), body].concat())?;
            }
            Act::Endless { piece, pause } => {
                stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")?;
                loop {
                    stream.write_all(&piece)?;
                    thread::sleep(pause);
                }
            }
            Act::Raw(bytes) => return stream.write_all(bytes),
            Act::Http2(frames) => return serve_http2(&mut reader, &frames),
            Act::Silence => {}
        }
    }
    Ok(())
}

fn serve_http2(reader: &mut BufReader<impl Read + Write>, frames: &[u8]) -> io::Result<()> {
    const EMPTY_SETTINGS: [u8; 9] = [0, 0, 0, 4, 0, 0, 0, 0, 0];
    const HEADERS: u8 = 1;
    reader.read_exact(&mut [0; b"SM\r\n\r\n".len()])?;
    reader.get_mut().write_all(&EMPTY_SETTINGS)?;
    loop {
        let mut head = [0; 9];
        reader.read_exact(&mut head)?;
        reader.read_exact(&mut vec![0; usize::from(u16::from_be_bytes([head[1], head[2]]))])?;
        if head[3] == HEADERS {
            reader.get_mut().write_all(frames)?;
        }
    }
}

fn read_request(reader: &mut impl BufRead) -> Option<Asked> {
    let mut lines = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next()?;
    let mut words = first.split(' ').map(str::to_owned);
    let headers = lines
        .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.into(), value.into())))
        .collect();
    Some(Asked { method: words.next()?, path: words.next()?, headers })
}

/// A port that the test holds, and on which nothing listens.
pub(crate) fn closed_port() -> (tokio::net::TcpSocket, u16) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}
