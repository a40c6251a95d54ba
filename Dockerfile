ARG BASE=python:3.13-slim

FROM ${BASE} AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY service service
RUN python3 -m venv /opt/gridroute \
    && /opt/gridroute/bin/pip install --no-cache-dir -c constraints.txt '.[gis,redis]' \
    && /opt/gridroute/bin/pip uninstall --yes pip

FROM ${BASE}
# rasterio's wheel links to the system's expat, which the slim image lacks.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin gridroute \
    && install -d -o gridroute -g gridroute /data /var/cache/gridroute
COPY --from=build /opt/gridroute /opt/gridroute
ENV PATH=/opt/gridroute/bin:$PATH \
    GRIDROUTE_DATA_DIR=/data \
    GRIDROUTE_CACHE_DIR=/var/cache/gridroute
USER 10001:10001
WORKDIR /data
RUN ["python3", "-c", "from gridroute import operations; operations.warm_up()"]
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["gridroute"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
