# Built from the root of the repository. The targets:
#   ludus        the services, and workers for isolates and bots behind URLs (the default)
#   toolchains   workers that also build and run bots as processes

# Debian or Ubuntu with Node 24 or 26, and npm. Before Debian 13, Cargo cannot read a new project.
ARG BASE=node:26-trixie-slim
ARG TOOLCHAINS_BASE=${BASE}

FROM ${BASE} AS build
WORKDIR /src
COPY . .
# isolated-vm comes with binaries, so no install script has to run.
RUN npm ci --ignore-scripts --no-audit --no-fund \
 && node scripts/bundle.js \
 && npm ci --ignore-scripts --no-audit --no-fund --omit=dev --workspaces=false \
 && node --no-node-snapshot --eval 'require("isolated-vm")' \
 && mkdir /opt/ludus \
 && mv package.json bin deploy dist examples node_modules /opt/ludus \
 && chmod -R u=rwX,go=rX /opt/ludus

FROM ${TOOLCHAINS_BASE} AS toolchains
ARG PACKAGES="python3 python3-flask python3-numpy gcc g++ libc6-dev make default-jdk-headless rustc cargo golang-go"
# The JDK's install script fails without the folder for manual pages, which slim images lack.
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends bubblewrap perl tini ${PACKAGES} \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/ludus /opt/ludus
RUN ln -s /opt/ludus/bin/ludus.js /usr/local/bin/ludus && install -d -o 1000 -g 1000 /data
ENV NODE_ENV=production LUDUS_DATA=/data
USER 1000:1000
WORKDIR /data
EXPOSE 7700
# A sandbox that is killed leaves orphans, which Node would not reap.
ENTRYPOINT ["tini", "--", "ludus"]
CMD ["doctor"]

FROM ${BASE} AS ludus
COPY --from=build /opt/ludus /opt/ludus
RUN ln -s /opt/ludus/bin/ludus.js /usr/local/bin/ludus && install -d -o 1000 -g 1000 /data
ENV NODE_ENV=production LUDUS_DATA=/data
# A number, which Kubernetes can check against runAsNonRoot.
USER 1000:1000
WORKDIR /data
EXPOSE 7700
ENTRYPOINT ["ludus"]
CMD ["--help"]
