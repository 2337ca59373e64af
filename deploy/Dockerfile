FROM python:3.11-slim-bookworm AS build
COPY . /src
RUN python -m venv /opt/pbem && /opt/pbem/bin/pip install --no-cache-dir "/src[server]"

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --home-dir /var/lib/pbem pbem \
    && install -d -o pbem -g pbem -m 700 /var/lib/pbem
COPY --from=build /opt/pbem /opt/pbem
ENV PATH=/opt/pbem/bin:$PATH \
    PBEM_PRODUCTION=true \
    PBEM_LOG_FORMAT=json \
    PBEM_DATA_DIR=/var/lib/pbem \
    PBEM_WEB_LISTEN=0.0.0.0:8025 \
    PBEM_SMTP_LISTEN=0.0.0.0:2525
USER 10001
WORKDIR /var/lib/pbem
EXPOSE 8025 2525
CMD ["pbem", "serve"]
