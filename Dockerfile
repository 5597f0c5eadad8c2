# Untested: no container engine has built this. See docs/production.md.
FROM python:3.11-slim-bookworm

# "voice" adds Piper's local voices, which are GPL-3.0.
ARG PACKAGES=run
ENV PYTHONUNBUFFERED=1 ROGUE_DATA_DIR=/var/lib/rogue ROGUE_CACHE_DIR=/var/lib/rogue/cache

# xllamacpp links OpenMP, which the slim image lacks.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -r /var/lib/apt/lists/*

COPY requirements/${PACKAGES}.txt /tmp/requirements.txt
RUN pip install --no-cache-dir --no-deps --require-hashes --requirement /tmp/requirements.txt
RUN --mount=target=/source pip install --no-cache-dir --no-deps --no-build-isolation /source \
    && useradd --uid 10001 --home-dir /var/lib/rogue rogue \
    && install -d -o rogue -g rogue -m 700 /var/lib/rogue

USER 10001
WORKDIR /var/lib/rogue
VOLUME /var/lib/rogue
EXPOSE 8000
ENTRYPOINT ["rogue"]
CMD ["up", "--host", "0.0.0.0", "--no-browser"]
