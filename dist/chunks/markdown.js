"use strict";const e=require("./rolldown-runtime.js"),t=require("./core.js"),n={error:`❌`,warning:`⚠️`,notice:`ℹ️`},r=1e3,i=e=>t.ir(t.Un(e,r));function a(e,n){return t.tr(e,t.or(n.map(e=>t.Un(e,r)).join(`
`)))}function o(e,t){return`<details><summary>${e}</summary><dl><dd>

${t}

</dd></dl></details>`}function s(e,{link:n}){let r=i(t.$n(e)),a=n?.(e);return a?`[${r}](<${a}>)`:r}function c({location:e,source:t},n){return e?s(e,n):i(t)}function l({location:e,label:t},{linesOf:n}){let r=e?.line===void 0?void 0:n(e.file)[e.line-1]?.trim();return r?[a(`yaml`,[t?`${r}  # ← ${t}`:r])]:[]}function u({description:e,edits:n},r){return[`**Verified fix:** ${i(e)}`,...n.flatMap(e=>[s(e,r),a(`diff`,t.c(e,r.linesOf))])]}function d({lead:e,headline:t,findings:r,fixes:a}){let o=r.length>1?` <i>(+${r.length-1} alike)</i>`:``;return`${n[e.level]} <b>${i(e.rule)}</b>: ${i(t)}${o}${a.length>0?` · 🔧 <i>has a fix</i>`:``}`}function f(e,n){let{lead:r,reasons:a,coverage:f,findings:p,fixes:m}=e,h=[...a.map(e=>`- ${i(e)}`),...r.related.map(e=>`- ${i(e.message)}: ${s(e,n)}`),...f.map(e=>`- ${i(e)}`)],g=t.pn(p.filter(e=>e!==r).map(e=>function(e,n){return`- ${i(t.Bn(e.message))} (${c(e,n)})`}(e,n))),_=[c(r,n),...l(r,n),h.join(`
`),...m.slice(0,10).flatMap(e=>u(e,n)),...g.length>0?[`**With the same cause:**`,g.join(`
`)]:[]];return o(d(e),_.filter(Boolean).join(`

`))}const p=`🚫`,m={bad:n.error,doubtful:n.warning,good:`✅`},h=[p,n.error,n.warning,`✅`],g=e=>`| ${e.join(` | `)} |`,_=e=>`${g(e.map(i))}
${g(e.map(()=>`---`))}`;function v(e,r){let i=[`error`,`warning`].find(e=>r.some(t=>t.level===e)),a=t.r(e.filter(e=>t.a(e)!==`good`));return a?{icon:n[i??`warning`],text:a}:i?{icon:n[i],text:t.Gn(r.filter(e=>e.level===i).length,i)}:{icon:`✅`,text:t.s(e)??`no workloads`}}function y({sources:e,profiles:n,findings:r},a){let o=t.ln(a,({source:e})=>e),s=t.ln(r,({source:e})=>e),c=({name:e,checked:t})=>n.map((n,r)=>t?v(o.get(e)?.flatMap(e=>e.verdicts[r]??[])??[],s.get(e)?.filter(e=>e.profile===n)??[]):{icon:p,text:`not checked`}),l=e.map(e=>({name:e.name,cells:c(e)})).map(({name:e,cells:t})=>({rank:Math.min(...t.map(({icon:e})=>h.indexOf(e))),text:g([`**${i(e)}**`,...t.map(({icon:e,text:t})=>`${e} ${t}`)])}));return{head:_([`Source`,...n]),rows:l.sort((e,t)=>e.rank-t.rank).map(({text:e})=>e)}}function b({profiles:e},n){let r=e=>e?`${m[t.a(e)]} ${e}`:``,a=n.toSorted((e,n)=>t.n(e.verdicts,n.verdicts)).map(({source:e,workload:t,verdicts:n})=>g([i(t),i(e),...n.map(r)]));return{head:_([`Workload`,`Source`,...e]),rows:a}}var x=/* @__PURE__ */ e.n({formatMarkdown:()=>N});const S=e=>e.reduce((e,t)=>e+Buffer.byteLength(t)+2,0);function C(e,t){let n=0,r=e.findIndex(e=>(n+=S([e]))>t);return r===-1?e:e.slice(0,r)}const w=e=>e>0?`

_${e} more left out for size; the JSON report has all._`:``;function T(e,t,n=`
`){let r=C(t,e);return r.join(n)+w(t.length-r.length)}const E=(e,{head:t,rows:n})=>n.length>0?T(e,[t,...n]):``,D=(e,t)=>T(e,t.map(e=>`- ${i(e)}`)),O=(e,t)=>t&&`### ${e}

${t}`,k=(e,t)=>t&&o(e,t);function A({exitCode:e,errors:t,warnings:r}){return e===0?t+r>0?n.warning:`✅`:e===2?p:n.error}function j(e){return a(`text`,t.Un(e.trim(),2e3).split(`
`))}function M({findings:e},n,r){let i=t.d(e),a=i.map(e=>f(e,r));if(S(a)<=n)return a.join(`

`);let o=C(a,n/4),s=i.slice(o.length).map(e=>function(e,t){return`- ${d(e)} (${c(e.lead,t)})`}(e,r));return[...o,T(n-S(o),s)].join(`

`)}function N(e,n={}){let{title:r=`arch-lint`,maxBytes:a=1/0,link:o}=n,s=a-4096,c=t.o(e),l=e.failures.map(e=>j(t.Hn(e))),u=e.ignored.map(({rule:e,message:n,reason:r})=>`${e}: ${t.Bn(n)} Reason: ${r}`),d=[`## ${A(e.summary)} ${i(r)}: ${t.zn(e)}`,E(s*.2,y(e,c)),O(`What this changes`,function(e,n){return e.changes?.length===0?`No verdict differs from the base.`:D(n,t.i(e).map(({text:e,tone:t})=>`${m[t]} ${e}`))}(e,s*.1)),O(`Not checked`,T(s*.1,l,`

`))],f=[O(`Notes`,D(s*.05,e.notes.map(t.Hn))),`---`,k(`Verdicts by workload`,E(s*.1,b(e,c))),k(t.Gn(u.length,`ignored finding`),D(s*.05,u)),t.Wn(e)],p={linesOf:t.l(e.cwd),link:o},h=O(`Findings`,M(e,s-S([...d,...f]),p));return`${[...d,h,...f].filter(Boolean).join(`

`)}
`}function P(e){return`## ${p} arch-lint stopped

${j(e)}
`}Object.defineProperty(exports,"n",{enumerable:!0,get:function(){return P}}),Object.defineProperty(exports,"r",{enumerable:!0,get:function(){return x}}),Object.defineProperty(exports,"t",{enumerable:!0,get:function(){return N}});