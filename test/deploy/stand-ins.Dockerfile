# Debian's builds in place of upstream images, with those images' users, folders and commands.

FROM stand-in/debian:local AS apt
COPY debs /debs
RUN echo 'deb [trusted=yes] file:/debs ./' >/etc/apt/sources.list \
 && printf '#!/bin/sh\nexit 101\n' | install /dev/stdin /usr/sbin/policy-rc.d

FROM stand-in/debian:local
COPY node /usr/local
COPY npm/cache /npm-cache
ENV npm_config_cache=/npm-cache npm_config_offline=true npm_config_update_notifier=false
LABEL stand-in=node

FROM apt
COPY node /usr/local
LABEL stand-in=node-and-apt

FROM apt AS installed
RUN groupadd -g 999 postgres && useradd -u 999 -g 999 -d /var/lib/postgresql postgres \
 && mkdir -p /etc/postgresql-common \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-confold \
      redis-server postgresql prometheus busybox-static tini \
      containerd runc containernetworking-plugins etcd-server iptables iproute2 conntrack mount \
 && ln -s /usr/lib/postgresql/*/bin/* /usr/local/bin \
 && ln -s /bin/busybox /usr/local/bin/wget \
 && rm -r /debs

# Without the layer of packages.
FROM scratch AS servers
COPY --from=installed / /
ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin
RUN install -d -o postgres -g postgres /var/lib/postgresql/data && install -d -o nobody -g nogroup /prometheus

FROM servers
CMD ["redis-server"]
LABEL stand-in=redis

FROM servers
COPY postgres-entrypoint /usr/local/bin
ENV PGDATA=/var/lib/postgresql/data
ENTRYPOINT ["postgres-entrypoint"]
CMD ["postgres"]
LABEL stand-in=postgres

FROM servers
USER nobody
WORKDIR /prometheus
ENTRYPOINT ["prometheus"]
LABEL stand-in=prometheus

FROM scratch
COPY --from=installed /bin/busybox /sleep
USER 65535:65535
ENTRYPOINT ["/sleep", "2147483647"]
LABEL stand-in=pause

# What Kubernetes's node runs on.
FROM servers
ENTRYPOINT ["tini", "--"]
LABEL stand-in=machine
