FROM python:3.13-bookworm AS build
COPY . /source
RUN python -m venv /opt/drey && /opt/drey/bin/pip install --constraint /source/constraints.txt /source

FROM python:3.13-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 drey \
    && install -d -o drey -m 700 /data
COPY --from=build /opt/drey /opt/drey
ENV PATH=/opt/drey/bin:$PATH DREY_HOST=0.0.0.0 DREY_DATA_DIR=/data DREY_KEY_FILE=/data/server.key
USER drey
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["drey"]
CMD ["serve"]
