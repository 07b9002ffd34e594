FROM python:3.11-slim-trixie
# `backup` and `restore` call pg_dump and pg_restore, whose version (17) must match the server's.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/requirements.txt "/source[postgres]"
RUN useradd --create-home trialdesign && install -d -m 700 -o trialdesign /data
USER trialdesign
ENV TRIALDESIGN_DATA_DIR=/data
ENTRYPOINT ["trialdesign"]
