# Untested: no container engine has run this. See docs/production.md.
name: rogue

x-rogue: &rogue
  build: ..
  env_file: .env
  environment:
    ROGUE_SITE_URL: ${ROGUE_SITE_URL:?set it in deploy/.env}
    DATABASE_URL: postgres://rogue:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/rogue
    REDIS_URL: redis://redis
  volumes: [data:/var/lib/rogue]
  init: true
  restart: unless-stopped
  depends_on:
    prepare: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-web: &web
  <<: *rogue
  command: serve --host 0.0.0.0 --metrics-port 9100 --proxy 172.30.7.10 --processes 2
  stop_grace_period: 20s
  healthcheck:
    test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
    start_period: 60s

services:
  postgres:
    image: postgres:15-bookworm
    # Otherwise it logs the text of a failed statement, which may hold a token.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: rogue
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rogue]
      interval: 5s

  redis:
    image: redis:7.0-bookworm
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  prepare:
    <<: *rogue
    command: prepare
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web-1:
    <<: *web
    networks:
      default: {ipv4_address: 172.30.7.11}

  web-2:
    <<: *web
    networks:
      default: {ipv4_address: 172.30.7.12}

  worker:
    <<: *rogue
    command: worker
    stop_grace_period: 150s

  nginx:
    image: nginx:stable
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx/site.conf:/etc/nginx/site.conf:ro
      - ./tls:/etc/rogue/tls:ro
      # Let's Encrypt's challenges, which `certbot --webroot` writes.
      - ./webroot:/var/www/html:ro
    configs:
      - {source: nginx, target: /etc/nginx/nginx.conf}
    restart: unless-stopped
    depends_on: [web-1, web-2]
    networks:
      default: {ipv4_address: 172.30.7.10}

configs:
  nginx:
    content: |
      user nginx;
      worker_processes auto;
      worker_rlimit_nofile 16384;
      events { worker_connections 8192; }
      http {
          upstream rogue {
              zone rogue 64k;
              least_conn;
              server 172.30.7.11:8000 fail_timeout=2s;
              server 172.30.7.12:8000 fail_timeout=2s;
              keepalive 32;
              keepalive_timeout 20s;
          }
          include /etc/nginx/site.conf;
      }

# Fixed addresses, because nginx looks a name up only once, and Rogue trusts its proxy by address.
networks:
  default:
    ipam:
      config: [{subnet: 172.30.7.0/24, ip_range: 172.30.7.128/25}]

volumes:
  data:
  postgres:
