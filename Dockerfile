# Any Debian or Ubuntu image with Python 3.11 or later and its venv module will do.
ARG BASE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE} AS build
# For a build with no access to PyPI.
ARG PIP_INDEX_URL
ARG PIP_FIND_LINKS
ARG PIP_NO_INDEX
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY bot bot
COPY templates templates
RUN python3 -m venv /opt/k8sbot \
    && /opt/k8sbot/bin/pip install --no-cache-dir --constraint constraints.txt . \
    && /opt/k8sbot/bin/pip uninstall --yes pip setuptools

FROM ${BASE}
# Debian drops a package's old versions, so a pin would break the build at the next security update.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin k8sbot \
    && install --directory --owner k8sbot --group k8sbot --mode 700 /data
COPY --from=build /opt/k8sbot /opt/k8sbot
ENV PATH=/opt/k8sbot/bin:$PATH \
    K8SBOT_DATA_DIR=/data \
    K8SBOT_HOST=0.0.0.0 \
    K8SBOT_PORT=8080
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['K8SBOT_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
# tini reaps the git processes that an interrupted poll leaves behind.
ENTRYPOINT ["tini", "-s", "--", "k8sbot"]
CMD ["serve"]
