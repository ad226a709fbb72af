respite:
  apps:
    # The simulators listen on loopback, so each app is told its URLs. A real platform's are built in.
    x-prod: { platform: x, max-wait: 15s, hosts: 127.0.0.1/2/ }
    videos: { platform: youtube, budgets: { units: 3 }, hosts: 127.0.0.1/youtube/ }
resilience4j:
  retry:
    instances:
      x-prod: { max-attempts: 4, wait-duration: 2s }

server: { address: 127.0.0.1, port: 0 }
management:
  endpoints.web.exposure.include: respite, health, metrics
  endpoint:
    respite.access: unrestricted
    health.show-details: always
spring.main.banner-mode: "off"
logging.level: { root: warn, dev.respite.Guard: info }
