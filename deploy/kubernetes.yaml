# Replicas behind a Service, job workers, an autoscaler for each, and one Redis.
# Set both `image: gridroute` lines to where you pushed the image.
# No pod starts until the Secret `gridroute` has GRIDROUTE_API_KEYS and REDIS_PASSWORD: see docs/deployment.md.
apiVersion: v1
kind: ConfigMap
metadata:
  name: gridroute
data: {} # further settings, for replicas and workers alike
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gridroute
spec:
  selector:
    matchLabels: { app: gridroute }
  template:
    metadata:
      labels: { app: gridroute }
    spec:
      enableServiceLinks: false # they would add variables that look like settings
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 80
      securityContext: { runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001 }
      containers:
        - name: gridroute
          image: gridroute
          envFrom:
            - configMapRef: { name: gridroute }
          env:
            - name: GRIDROUTE_API_KEYS
              valueFrom: { secretKeyRef: { name: gridroute, key: GRIDROUTE_API_KEYS } }
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: gridroute, key: REDIS_PASSWORD } }
            - name: GRIDROUTE_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@gridroute-redis:6379/0
          ports:
            - { name: http, containerPort: 8000 }
          resources:
            requests: { cpu: "2", memory: 4Gi }
            limits: { cpu: "2", memory: 4Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] } # until the Service has stopped sending requests here
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: gridroute
spec:
  selector: { app: gridroute }
  ports:
    - { name: http, port: 8000, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gridroute
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: gridroute }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 60 } }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gridroute-worker
spec:
  selector:
    matchLabels: { app: gridroute-worker }
  template:
    metadata:
      labels: { app: gridroute-worker }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001 }
      containers:
        - name: worker
          image: gridroute
          args: [worker]
          envFrom:
            - configMapRef: { name: gridroute }
          env:
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: gridroute, key: REDIS_PASSWORD } }
            - name: GRIDROUTE_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@gridroute-redis:6379/0
          # Two processes, each with room for the largest search and its board cache.
          resources:
            requests: { cpu: "2", memory: 6Gi }
            limits: { cpu: "2", memory: 6Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: gridroute-worker
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: gridroute-worker }
  minReplicas: 1
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gridroute-redis
spec:
  serviceName: gridroute-redis
  selector:
    matchLabels: { app: gridroute-redis }
  template:
    metadata:
      labels: { app: gridroute-redis }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 999, fsGroup: 999 }
      containers:
        - name: redis
          image: redis:7.4-alpine
          args:
            [--appendonly, "yes", --maxmemory, 3gb, --maxmemory-policy, noeviction, --requirepass, $(REDISCLI_AUTH)]
          env:
            - name: REDISCLI_AUTH # under this name, the readiness probe finds it too
              valueFrom: { secretKeyRef: { name: gridroute, key: REDIS_PASSWORD } }
          ports:
            - { name: redis, containerPort: 6379 }
          resources:
            requests: { cpu: 500m, memory: 4Gi }
            limits: { cpu: "2", memory: 4Gi }
          livenessProbe:
            tcpSocket: { port: redis }
          readinessProbe:
            exec: { command: [redis-cli, -e, ping] }
          volumeMounts:
            - { name: data, mountPath: /data }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: gridroute-redis
spec:
  selector: { app: gridroute-redis }
  ports:
    - { name: redis, port: 6379, targetPort: redis }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gridroute-redis
spec:
  podSelector:
    matchLabels: { app: gridroute-redis }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: gridroute }
        - podSelector:
            matchLabels: { app: gridroute-worker }
      ports:
        - { protocol: TCP, port: 6379 }
