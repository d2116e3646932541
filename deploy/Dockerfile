# From the repository's root: docker build -f deploy/Dockerfile -t truetick .

FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY .cargo .cargo
COPY crates crates
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists/* \
    && useradd --system --uid 900 truetick \
    && install -d -o truetick -m 700 /data
COPY --from=build /source/target/release/truetick /usr/local/bin/
USER truetick
ENV TRUETICK_LISTEN=0.0.0.0:3000 TRUETICK_DATA=/data
VOLUME /data
EXPOSE 3000 5050
ENTRYPOINT ["truetick"]
CMD ["serve"]
